import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { allWriters, writers } from '../../../../../e2e/support/writers/index.ts'
import { longestQuery } from '../../../../shared/search'
import { builtInAgents } from '../../agents'
import { MemorySource } from '../fixtures/memory-source'
import { brief, libraryOf, saying, scratch, search, warmed, withHelper } from '../../../../../e2e/support/searching'

describe.each(Object.keys(writers))('%s', (agent) => {
  test('finds words in any order, best first, and quotes them together', async () => {
    const { home, fresh, asLarge } = scratch()
    const far = 'and so on '.repeat(12)
    const scripts = [
      ['Apart', saying('Set up Postgres'), saying('Now a deadlock')],
      ['Postgres notes', saying('Now a deadlock')],
      ['One word', saying('Set up Postgres')],
      ['Far', saying('Hi', `Postgres ${far} deadlock`)],
      ['Close', saying('Hi', `Deadlock ${far} A deadlock in **postgres** again`), saying('Only a deadlock')],
      ['Phrase', saying('A postgres deadlock'), saying('A deadlock in postgres')],
      ['Deadlocks in Postgres', saying('Hi')],
    ]
    for (const [index, [title, ...turns]] of scripts.entries())
      writers[agent](home, { cwd: home, title, turns, updatedAt: 1e12 - index * 1e6 })
    for (const library of [fresh(), asLarge(), await warmed(fresh(), 7)]) {
      const found = async (query) =>
        (await search(library, query)).map(({ title, rank, matches }) => [
          title,
          rank,
          ...matches.map(({ before, match, after }) => `${before.slice(-2)}«${match}»${after.slice(0, 16).trim()}`),
        ])
      expect(await found({ text: 'postgres deadlock' })).toEqual([
        ['Deadlocks in Postgres', 'title', '«Deadlock»s in Postgres'],
        ['Phrase', 'phrase', 'A «postgres deadlock»'],
        ['Close', 'close', 'A «deadlock»in **postgres**'],
        ['Apart', 'apart', 'p «Postgres»', 'a «deadlock»'],
        ['Postgres notes', 'apart', '«Postgres»notes', 'a «deadlock»'],
        ['Far', 'apart', '«Postgres»and so on and s', 'n «deadlock»'],
      ])
      const titles = async (query) => (await found({ text: 'postgres deadlock', ...query })).map(([title]) => title)
      expect(await titles({ text: '"postgres deadlock"' })).toEqual(['Phrase'])
      expect(await titles({ from: 'user' })).toEqual(['Phrase', 'Apart'])
      expect(await titles({ from: 'agent' })).toEqual(['Close', 'Far'])
      expect(await titles({ since: 1e12 - 4.5e6, until: 1e12 - 1.5e6 })).toEqual(['Close', 'Far'])
      expect((await titles({ limit: 2 })).slice(0, 2)).toEqual(['Deadlocks in Postgres', 'Phrase'])
    }
  })

  test('lists the sessions that edited a file, by any of its names', async () => {
    const { home, fresh } = scratch()
    const edit = (path) => ({ edit: path, from: 'a', to: 'b' })
    const scripts = {
      Edited: [edit('src/a.ts')],
      Delegated: [{ subagent: 'Fix', title: 'Fixer', steps: [edit('src/a.ts'), { say: 'Mended' }] }],
      Earlier: [edit('old/a.ts')],
      Namesake: [edit('test/a.ts'), edit('src/a.tsx')],
      Read: [{ read: 'src/a.ts', content: 'a' }, { say: `See ${home}/src/a.ts` }],
    }
    for (const [index, [title, steps]] of Object.entries(scripts).entries())
      writers[agent](home, { cwd: home, title, turns: [{ prompt: 'Go', steps }], updatedAt: 1e12 - index * 1e6 })
    const edited = [join(home, 'src/a.ts'), join(home, 'old/a.ts')]
    for (const library of [fresh(), await warmed(fresh(), 5)]) {
      expect(await search(library, { text: '', edited })).toMatchObject(
        ['Edited', 'Delegated', 'Earlier'].map((title) => ({
          title,
          matches: [{ source: 'tool_call', match: 'a.ts' }],
        })),
      )
      expect(await search(library, { text: 'mended', edited })).toMatchObject([{ title: 'Delegated' }])
    }
  })

  test('a phrase is found as it reads in a reply, and only as it was typed in a prompt', async () => {
    const { home, fresh } = scratch()
    const say = 'It is **not** safe to call `close()`, says [the guide](docs/io.md) twice. 这**很重要**吗'
    const session = writers[agent](home, { cwd: home, title: 'T', turns: [saying('Run rm *old now', say)] })
    const [cold, warm] = [fresh, () => (warm.library ??= fresh())]
    await search(warm(), { text: 'x', session: { machine: '.', agent, sessionId: session.sessionId } })
    for (const library of [cold, warm]) {
      const found = async (text) =>
        (await search(library(), { text, phrase: true })).flatMap(({ matches }) => matches[0].match)
      expect(await found('is not safe')).toEqual(['is **not** safe'])
      expect(await found('call close(), says the guide twice')).toHaveLength(1)
      expect(await found('这很重要吗')).toEqual(['这**很重要**吗'])
      for (const typed of ['**not**', 'docs/io.md', 'guide](docs', 'rm *old'])
        expect(await found(typed)).toEqual([typed])
      for (const absent of ['rm old', 'is safe', 'isnot']) expect(await found(absent)).toEqual([])
    }
  })

  test('a new turn is found at once, and a subagent under its call, but no vendor prompt or key', async () => {
    const { home, fresh } = scratch()
    const turns = [
      {
        prompt: 'Use c++',
        steps: [{ subagent: 'Look', title: 'Explore', steps: [{ shell: 'ls nested' }, { say: 'Done' }] }],
      },
    ]
    const session = writers[agent](home, { cwd: join(home, 'app'), vendorPrompt: 'You are boilerplate', turns })
    const library = fresh()
    const matches = async (query) => (await search(library, query)).flatMap((result) => result.matches)

    expect(await matches({ text: 'NESTED' })).toMatchObject([
      { before: 'ls ', match: 'nested', under: [expect.stringMatching(/^tool_call:/)] },
    ])
    for (const hidden of ['boilerplate', 'type', 'Later']) expect(await matches({ text: hidden })).toEqual([])
    session.append(saying('Later on'))
    expect(await matches({ text: 'Later', cwd: home })).toMatchObject([{ source: 'user', after: ' on' }])
    expect(await matches({ text: 'Later', cwd: join(home, 'ap') })).toEqual([])
    expect(await matches({ text: 'Later', agent: 'another' })).toEqual([])
  })
})

test.each(Object.keys(allWriters))('%s: a name is found where a reply escapes its underscores', async (agent) => {
  const { home, asLarge } = scratch()
  allWriters[agent](home, { cwd: home, turns: [saying('Hi', String.raw`See \_\_init\_\_.py and snake\_case`)] })
  const fresh = () =>
    libraryOf(
      builtInAgents.filter(({ id }) => id === agent),
      undefined,
      { HOME: home },
    )
  for (const library of [fresh(), await warmed(fresh(), 1), ...(agent in writers ? [asLarge()] : [])]) {
    for (const text of ['snake_case', '__init__.py']) expect(await search(library, { text })).toHaveLength(1)
  }
})

test('a phrase is found across the blocks of one reply, which Claude Code logs as rows of their own', async () => {
  const { home, fresh, asLarge } = scratch()
  const long = 'and then some more '.repeat(4)
  const blocks = [`It's said ${long}that `, 'the lock is **fair**', ', so', ` no one starves ${long}.`]
  writers.claude(home, { cwd: home, title: 'T', turns: [{ prompt: 'Go', steps: blocks.map((say) => ({ say })) }] })
  for (const library of [fresh, asLarge]) {
    for (const text of [
      'that the lock',
      `it's said ${long}that the`,
      'is fair, so no',
      `${long}that the`,
      `so no one starves ${long}`,
    ])
      expect([text, await search(library(), { text, phrase: true })]).toMatchObject([text, [{ rank: 'phrase' }]])
    expect(await search(library(), { text: 'said the lock', phrase: true })).toEqual([])
  }
})

test.each(Object.keys(writers))(
  '%s: a first search pages no log, a later one reads none, and a stopped one says no more',
  async (name) => {
    const { home, stores, fresh } = scratch()
    const store = stores[name]
    for (let index = 0; index < 20; index++)
      writers[name](home, { cwd: home, turns: [saying('Hello', `Number${index}.`)] })
    const [page, itemsAt] = [vi.spyOn(store, 'page'), vi.spyOn(store, 'itemsAt')]
    const library = fresh()

    expect(await search(library, { text: 'number7.' })).toHaveLength(1)
    expect([page.mock.calls.length, itemsAt.mock.calls.length]).toEqual([0, 1])
    await expect.poll(() => page.mock.calls.length, { timeout: 20_000 }).toBe(20)
    const stopped = vi.fn()
    library.search({ text: 'number' }, stopped)()
    expect(await search(library, { text: 'number8.' })).toHaveLength(1)
    expect(itemsAt).toHaveBeenCalledTimes(1)
    expect(stopped).not.toHaveBeenCalled()
  },
)

test('a source that gives no help is read once, on both threads, and a signature then spares the sessions without the word', async () => {
  const source = new MemorySource()
  for (let index = 0; index < 40; index++)
    source.write(`s${index}`, ['Title', index === 7 ? 'A zebra' : `Horse ${index}`], index)
  const page = vi.spyOn(source, 'page')
  const [agents, calls] = [[{ id: 'plain', source: async () => source }], []]
  const library = libraryOf(agents, { ...withHelper(agents, calls), proseBytes: 0 })
  expect(await search(library, { text: 'horse' })).toHaveLength(39)
  expect([page.mock.calls.length, calls.includes('scan')]).toEqual([40, true])
  page.mockClear()
  expect(await search(library, { text: 'title zebra' })).toMatchObject([{ sessionId: 's7' }])
  expect(page).toHaveBeenCalledTimes(1)
  source.write('s9', ['Another zebra'], 50)
  expect(await search(library, { text: 'zebra' })).toMatchObject([{ sessionId: 's9' }, { sessionId: 's7' }])
})

test.each(Object.keys(allWriters))('%s: another thread reads its sessions as this one does', async (agent) => {
  const { home } = scratch()
  for (let index = 0; index < 8; index++) {
    const steps = [{ edit: `${index % 2}.ts`, from: 'a', to: 'b' }, { say: `A deadlock, number${index}` }]
    allWriters[agent](home, {
      cwd: home,
      title: 'T',
      turns: [{ prompt: 'Postgres', steps }],
      updatedAt: 1e12 + index * 1e6,
    })
  }
  const library = libraryOf(builtInAgents, withHelper(builtInAgents), { HOME: home })
  const queries = [
    { text: 'number3 deadlock' },
    { text: 'deadlock postgres' },
    { text: '', edited: [join(home, '1.ts')] },
  ]
  const alone = await Promise.all(queries.map((query) => search(libraryOf(builtInAgents, {}, { HOME: home }), query)))
  expect(alone.map(({ length }) => length)).toEqual([1, 8, 4])
  await warmed(library, 8)
  for (const [index, query] of queries.entries())
    expect(brief(await search(library, query))).toEqual(brief(alone[index]))
})

test('a helper gets its share of sessions that are quick to search, without listing them', async () => {
  const source = new MemorySource()
  for (let index = 0; index < 60; index++) source.write(`s${index}`, ['Title'], index)
  source.search = { isOnThread: true, start: async () => ({ next: async () => ({ count: 0 }) }) }
  const agents = [{ id: 'plain', source: async () => source }]
  const calls = []
  const { startHelper, ...options } = withHelper(agents, calls)
  const helper = await startHelper()
  // As from a thread, its answers come only once this one is free.
  const call = (...args) => setImmediate().then(() => helper.call(...args))
  const library = libraryOf(agents, { ...options, startHelper: async () => ({ ...helper, call }) })
  const list = vi.spyOn(source, 'list')
  expect(await search(library, { text: 'title' })).toHaveLength(60)
  expect(calls.filter((name) => name === 'scan').length).toBeGreaterThan(10)
  expect(list).toHaveBeenCalledOnce()
})

test('a helper is started before a search that has a share for it, and for no other', async () => {
  const source = new MemorySource()
  for (let index = 0; index < 9; index++) source.write(`s${index}`, ['Title'], index)
  const agents = [{ id: 'plain', source: async () => source }]
  const calls = []
  await libraryOf(agents, { ...withHelper(agents, calls), fewestSessions: 10 }).prepareSearch()
  await libraryOf(agents, { ...withHelper(agents, calls), fewestSessions: 9 }).prepareSearch()
  await expect.poll(() => calls).toEqual(['open'])
})

test('a helper that fails, and a session that cannot be read, hide no other', async () => {
  const source = new MemorySource()
  for (let index = 0; index < 9; index++) source.write(`s${index}`, ['Title', 'A zebra'], index)
  const read = source.page.bind(source)
  source.page = (session) => (session.sessionId === 's4' ? Promise.reject(new Error('Damaged')) : read(session))
  const call = async (name) => name === 'open' || Promise.reject(new Error('Gone'))
  const options = { ...withHelper([]), startHelper: async () => ({ call, end: async () => {} }) }
  const reports = []
  libraryOf([{ id: 'plain', source: async () => source }], options).search({ text: 'zebra' }, (each) =>
    reports.push(each),
  )
  await expect.poll(() => reports.at(-1)?.problem).toEqual({ key: 'library.unsearched', values: { count: 1 } })
  expect(reports.flatMap(({ results }) => results)).toHaveLength(8)
})

test('a single search summarizes only the logs that may match, and those that one of them may give a title', async () => {
  const { home, stores, fresh } = scratch()
  const write = (folder, prompt) => writers.claude(home, { cwd: join(home, folder), turns: [saying(prompt)] })
  for (let index = 0; index < 10; index++) write('other', 'Hello')
  const [named, naming] = [write('old', 'Hello'), write('old', 'Hello')]
  const log = readFileSync(named.path, 'utf8').replaceAll(/"version":"[^"]*"/g, '"version":"2.0.1"')
  const summary = {
    type: 'summary',
    summary: 'Zebra stripes',
    leafUuid: JSON.parse(log.trim().split('\n').at(-1)).uuid,
  }
  writeFileSync(named.path, log)
  writeFileSync(naming.path, `${JSON.stringify(summary)}\n${readFileSync(naming.path, 'utf8')}`)
  const summarize = vi.spyOn(stores.claude, 'summarize')
  expect(await search(fresh(), { text: 'zebra' })).toMatchObject([{ sessionId: named.sessionId, rank: 'title' }])
  expect(summarize).toHaveBeenCalledTimes(2)
})

test.each(['中文', 'a ', '\\', '*', '](', "'"])('the longest query, made of %s, is answered', async (unit) => {
  const { home, fresh } = scratch()
  const sought = unit.repeat(longestQuery).slice(0, longestQuery)
  const turns = [saying('Hello', `${sought.slice(1)}x${sought}x`)]
  for (const write of Object.values(writers)) write(home, { cwd: home, turns })
  for (const phrase of [true, false])
    expect(await search(fresh(), { text: sought, phrase })).toHaveLength(Object.keys(writers).length)
})
