import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { hasRecordings, loadRecording, recordedNames } from '../../../../../e2e/support/dsh/recordings'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { scratchStore, storeOf } from '../../../../../e2e/support/stores'
import { allWriters, writers } from '../../../../../e2e/support/writers/index.ts'
import { rowId } from '../../../../shared/rows'
import { bestFirst, longestQuery } from '../../../../shared/search'
import { textPattern } from '../../../../shared/text-pattern'
import { visibleTexts } from '../../../../shared/visible-text'
import { builtInAgents } from '../../agents'
import { createRawSearch } from '../../agents/logs/raw-search'
import { logSource } from '../../agents/logs/source'
import { createLibrary } from '../create'
import { MemorySource } from '../fixtures/memory-source'
import { readConversation } from '../read-all'
import { caseless, gistOf, piecesOf } from './gist'
import { createHelper } from './helper'
import { find, resultOf } from './matches'
import { Memory } from './memory'
import { passagesOf } from './passages'
import { Query } from './query'
import { mayHold, probeOf, signatureOf } from './signature'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 30) }

/** As for a large store, which is what ripgrep is started for. */
const alwaysRipgrep = createRawSearch(0)

/** Options for a helper that takes part in any search. It has sources of its own, and gets only copies. */
function withHelper(agents, calls = []) {
  const startHelper = async () => {
    const helper = createHelper(agents)
    const call = async (name, ...args) => {
      const answer = structuredClone(await helper[name](...structuredClone(args)))
      calls.push(name)
      return answer
    }
    return { call, end: async () => {} }
  }
  return { helpers: 1, fewestSessions: 0, sessionsAtOnce: 2, startHelper }
}

function libraryOf(agents, options?, environment = {}) {
  const library = createLibrary(environment, {}, agents, options)
  onTestFinished(() => library.close())
  return library
}

function scratch() {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-search-'))
  const stores = Object.fromEntries(Object.keys(writers).map((agent) => [agent, storeOf(agent, home).store]))
  const agentsWith = (change = (source) => source) =>
    Object.entries(stores).map(([id, store]) => ({ id, source: async () => change(logSource(store)) }))
  const ownAgents = Object.keys(writers).map((id) => ({ id, source: async () => logSource(storeOf(id, home).store) }))
  const fresh = (options?) => libraryOf(agentsWith(), options)
  const large = (source) => ({
    ...source,
    narrowed: undefined,
    search: source.search.isOnThread ? source.search : alwaysRipgrep,
  })
  const asLarge = (calls?) => libraryOf(agentsWith(large), withHelper(ownAgents, calls))
  onTestFinished(() => rmSync(home, { recursive: true }))
  return { home, stores, fresh, asLarge, ownAgents }
}

/** Resolves once a search has been followed by reading this many sessions into memory. */
async function warmed(library, sessions) {
  const keep = vi.spyOn(Memory.prototype, 'keep')
  await search(library, { text: 'nowhere', toolOutput: true })
  const kept = () => new Set(keep.mock.calls.map(([{ session }]) => session.sessionId)).size
  await expect.poll(kept, { timeout: 20_000 }).toBe(sessions)
  keep.mockRestore()
  return library
}

function search(library, query) {
  const results = []
  return new Promise((resolve, reject) =>
    library.search(query, (progress) => {
      results.push(...progress.results)
      if (progress.problem) reject(new Error(JSON.stringify(progress.problem)))
      if (progress.done) resolve(results.sort(bestFirst))
    }),
  )
}

const brief = (results) =>
  results.map(({ sessionId, rank, matches }) => [sessionId, matches.map((match) => match.rowId ?? 'title'), rank])
const saying = (prompt, say = 'Yes.') => ({ prompt, steps: [{ say }] })

const pieces = [
  'a',
  'B',
  'k',
  'K',
  'é',
  'É',
  'ß',
  'σ',
  'Σ',
  'ς',
  'İ',
  '中',
  '😀',
  ' ',
  '\n',
  '\t',
  '"',
  '\\',
  'n',
  '/',
  '+',
  '.',
  '<',
  "'",
  '**',
  '`',
  '_',
  '[',
  '](a)',
  ')',
]
const text = (maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' }).map((parts) => parts.join(''))
const words = text(12).map((part) => `x${part}x`)
/** A match is not looked for across two blocks of one reply, so each ends its line. */
const block = words.map((part) => `${part}\n`)
const step = fc.oneof(
  fc.record({ say: block }),
  fc.record({ think: block }),
  fc.record({
    shell: words,
    output: fc.oneof(
      words,
      words.map((part) => part.replace(/x$/, '\u001b[31mx')),
    ),
  }),
  fc.record({ edit: fc.constantFrom('a.ts', 'b/a.ts'), from: words, to: words }),
)
const subagent = fc.record({ subagent: words, title: words, steps: fc.tuple(step, fc.record({ say: words })) })
const turn = fc.record({
  prompt: words,
  steps: fc.array(fc.oneof({ arbitrary: step, weight: 12 }, subagent), { maxLength: 4 }),
})
const script = fc.record({
  id: fc.uuid({ version: 4 }),
  title: words,
  vendorPrompt: words,
  turns: fc.array(turn, { minLength: 1, maxLength: 5 }),
})

describe.each(Object.keys(writers))('%s', (agent) => {
  test('finds what a plain scan of the visible text finds, from disk and from memory', async () => {
    const { home, stores, fresh, asLarge, ownAgents } = scratch()
    const store = stores[agent]
    for (const [index, session] of (await fc.sample(script, { seed: runs.seed, numRuns: 12 })).entries()) {
      const { path } = writers[agent](home, { ...session, cwd: home, updatedAt: 1e12 + index * 1e6 })
      // As a tool that writes only ASCII would save it.
      const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
      if (index % 3 === 0 && path.endsWith('.jsonl'))
        writeFileSync(path, readFileSync(path, 'utf8').replaceAll(/[\u0080-\uffff<']/g, escape))
    }
    const calls = []
    const warm = await warmed(fresh(withHelper(ownAgents, calls)), 12)
    const signaturesOnly = await warmed(fresh({ proseBytes: 0 }), 12)
    expect(calls).toContain('extract')
    const sessions = []
    for (const session of (await warm.list({})).upserts) {
      sessions.push({ ...session, ...(await readConversation(store, await store.locate(session.sessionId))) })
    }
    expect(sessions).toHaveLength(12)

    const texts = sessions.flatMap(({ rows }) => rows.flatMap((row) => visibleTexts(row, true)))
    const excerpt = fc.constantFrom(...texts).map((whole) => Array.from(whole.toUpperCase()).slice(-5).join(''))
    const unmarked = excerpt.map((part) => part.replaceAll(/\]\(A\)|[*`_[]/g, '') || 'x')
    const term = fc.oneof(text(2), excerpt, unmarked)
    const several = (terms) => terms.map((each) => (/\s/.test(each) ? `"${each}"` : each)).join(' ')
    const neighbours = fc.constantFrom(...texts).map((whole) => whole.split(/\s+/).slice(0, 3))
    const inTitle = fc.constantFrom(...sessions.map(({ title }) => Array.from(title).slice(0, 4).join('')))
    const typed = fc.oneof(
      fc.record({ text: term, phrase: fc.constant(true) }),
      fc.record({
        text: fc
          .oneof(
            fc.array(fc.oneof(term, inTitle, text(1)), { minLength: 1, maxLength: 3 }),
            fc.array(text(1), { minLength: 5, maxLength: 6 }),
            neighbours,
            neighbours.map((terms) => terms.toReversed()),
          )
          .map(several)
          .filter((each) => each.trim() !== ''),
      }),
    )
    const rarely = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, value)
    const filters = fc.record({
      toolOutput: fc.boolean(),
      from: rarely(fc.constantFrom('user', 'agent')),
      edited: rarely(fc.constant([join(home, 'a.ts')])),
    })
    const ranks = new Set()
    let hits = 0
    const property = fc.asyncProperty(typed, filters, async (sought, filter) => {
      const asked = { ...sought, ...filter }
      const query = new Query(asked)
      const scanned = sessions.flatMap(({ rows, ...session }) => {
        const findings = find(() => passagesOf(rows, asked.toolOutput), query, 3, home)
        const result = resultOf(findings, session.title, query, 3)
        return result ? { ...session, ...result } : []
      })
      const expected = brief(scanned.sort(bestFirst))
      for (const { rank } of scanned) ranks.add(rank)
      hits += expected.length

      // Which sessions are results is also worked out here, with none of the scan's own steps.
      const has = ({ rows, title }, { literal, text: own }) =>
        literal.test(title) ||
        rows.some((row) =>
          visibleTexts(row, asked.toolOutput).some((each) =>
            new Query({ text: own, phrase: true }).phrase.patternFor(row.type).test(each),
          ),
        )
      if (!asked.from && !asked.edited) {
        const holding = sessions.filter((session) => query.terms.every((each) => has(session, each)))
        expect(new Set(expected.map(([id]) => id))).toEqual(new Set(holding.map(({ sessionId }) => sessionId)))
      }

      // A row that spans lines far apart may take another's place among the last few.
      const loosely = (results) => results.map(([sessionId, matches, rank]) => [sessionId, matches.length, rank])
      for (const library of [fresh(), asLarge(), signaturesOnly]) {
        const found = brief(await search(library, asked))
        expect(loosely(found)).toEqual(loosely(expected))
        for (const [id, matches] of found) {
          const { rows } = sessions.find(({ sessionId }) => sessionId === id)
          expect(['title', ...rows.map(rowId)]).toEqual(expect.arrayContaining(matches))
        }
        if (library !== signaturesOnly) await library.close()
      }
      if (!asked.toolOutput) expect(brief(await search(warm, asked))).toEqual(expected)
      if (!asked.phrase) return
      for (const { rows, ...session } of sessions) {
        const holds = (row) =>
          visibleTexts(row, asked.toolOutput).some((each) => query.phrase.patternFor(row.type).test(each))
        const found = await search(warm, { text: asked.text, toolOutput: asked.toolOutput, session })
        expect(brief(found)[0]?.[1] ?? []).toEqual(rows.filter(holds).map(rowId))
      }
    })
    await fc.assert(property, runs)
    expect(hits).toBeGreaterThan(25)
    expect(ranks.size).toBe(4)
  })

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

test('a signature is far smaller than its text, holds all of it, and little else', () => {
  const vocabulary = Array.from({ length: 2000 }, (_, index) => ((index + 1) * 2654435761).toString(36).slice(-7))
  const [held, absent] = [vocabulary.slice(0, 1000), vocabulary.slice(1000)]
  const whole = `${held.join(' ')} 竞态条件 `.repeat(10)
  const signature = signatureOf(gistOf([whole]))
  const passes = (word) => mayHold(signature, probeOf(piecesOf(word)))
  expect([...held, ...held.map((word) => word.slice(2, 6)), '态', '态条'].every(passes)).toBe(true)
  expect([...absent, '饕餮'].filter(passes).length).toBeLessThan(5)
  expect(signature.byteLength).toBeLessThan(whole.length / 8)
})

describe('logs that the agents wrote', () => {
  /** Searches a library with nothing in memory for a few phrases of each row that can be seen. */
  async function missedPhrases(home, agent, sessionId) {
    const { store } = storeOf(agent, home)
    const { rows } = await readConversation(store, await store.locate(sessionId))
    const texts = rows.flatMap((row) => visibleTexts(row, false))
    const phrases = new Set(texts.flatMap((whole) => [whole.slice(0, 24), whole.slice(-24)]))
    expect(phrases.size).toBeGreaterThan(0)
    const missed = []
    for (const phrase of phrases) {
      const library = createLibrary({ HOME: home })
      const found = (await search(library, { text: phrase, phrase: true })).find(
        (result) => result.sessionId === sessionId,
      )
      await library.close()
      if (!found?.matches.some((match) => match.rowId)) missed.push(phrase)
    }
    return missed
  }

  test.each(['claude', 'codex'])('%s: all that can be seen is found on disk', async (agent) => {
    const { home, addRecording } = scratchStore(agent)
    expect(await missedPhrases(home, agent, addRecording())).toEqual([])
  })

  test.runIf(hasRecordings)('dsh: all that can be seen is found on disk', async () => {
    for (const name of recordedNames) {
      const { home, folder } = scratchStore('dsh')
      const { header, rows } = loadRecording(name)
      writeLog(
        folder,
        { ...header, origin: undefined, delegationDepth: 0 },
        rows.map((row) => [row]),
      )
      expect([name, await missedPhrases(home, 'dsh', header.id)]).toEqual([name, []])
    }
  })

  test('dsh: so is a prompt that was blocked', async () => {
    const { home, folder } = scratchStore('dsh')
    const rows = new RowMaker()
    rows.startTurn('Delete it')
    const queued = rows.take()
    rows.endTurn({ kind: 'blocked' })
    writeLog(folder, headerOf({ id: 's', cwd: home }), [queued, rows.take()])
    expect(await missedPhrases(home, 'dsh', 's')).toEqual([])
  })
})

test.each(['中文', 'a ', '\\', '*', '](', "'"])('the longest query, made of %s, is answered', async (unit) => {
  const { home, fresh } = scratch()
  const sought = unit.repeat(longestQuery).slice(0, longestQuery)
  const turns = [saying('Hello', `${sought.slice(1)}x${sought}x`)]
  for (const write of Object.values(writers)) write(home, { cwd: home, turns })
  for (const phrase of [true, false])
    expect(await search(fresh(), { text: sought, phrase })).toHaveLength(Object.keys(writers).length)
})

test('the cache treats as equal all letters that the pattern does', () => {
  const letters = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code))
    .join(' ')
    .match(/\p{Changes_When_Casemapped}/gu)
  const all = letters.join('')
  const apart = letters.filter((letter) =>
    all.match(textPattern(letter, 'g')).some((twin) => caseless(twin) !== caseless(letter)),
  )
  expect(apart).toEqual([])
})
