import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { hasRecordings, loadRecording, recordedNames } from '../../../../../e2e/support/dsh/recordings'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { scratchStore, storeOf } from '../../../../../e2e/support/stores'
import { writers } from '../../../../../e2e/support/writers/index.ts'
import { rowId } from '../../../../shared/rows'
import { longestQuery } from '../../../../shared/search'
import { textPattern } from '../../../../shared/text-pattern'
import { visibleTexts } from '../../../../shared/visible-text'
import { logSource } from '../../agents/logs/source'
import { createLibrary } from '../create'
import { readConversation } from '../read-all'
import { caseless } from './prose'
import { Query } from './query'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 40) }

function scratch() {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-search-'))
  const stores = Object.fromEntries(Object.keys(writers).map((agent) => [agent, storeOf(agent, home).store]))
  const agents = Object.entries(stores).map(([id, store]) => ({ id, source: async () => logSource(store) }))
  const fresh = () => {
    const library = createLibrary({}, {}, agents)
    onTestFinished(() => library.close())
    return library
  }
  onTestFinished(() => rmSync(home, { recursive: true }))
  return { home, stores, fresh }
}

function search(library, query) {
  const results = []
  return new Promise((resolve, reject) =>
    library.search(query, (progress) => {
      results.push(...progress.results)
      if (progress.problem) reject(new Error(JSON.stringify(progress.problem)))
      if (progress.done) resolve(results)
    }),
  )
}

const brief = (results) =>
  results.map(({ sessionId, matches }) => [sessionId, matches.map((match) => match.rowId ?? 'title')])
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
  fc.record({ edit: fc.constant('a.ts'), from: words, to: words }),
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
    const { home, stores, fresh } = scratch()
    const store = stores[agent]
    for (const [index, session] of (await fc.sample(script, { seed: runs.seed, numRuns: 12 })).entries()) {
      const { path } = writers[agent](home, { ...session, cwd: home, updatedAt: 1e12 + index * 1e6 })
      // As a tool that writes only ASCII would save it.
      const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
      if (index % 3 === 0 && path.endsWith('.jsonl'))
        writeFileSync(path, readFileSync(path, 'utf8').replaceAll(/[\u0080-\uffff<']/g, escape))
    }
    const warm = fresh()
    const sessions = []
    for (const session of (await warm.list({})).upserts) {
      sessions.push({ ...session, ...(await readConversation(store, await store.locate(session.sessionId))) })
    }
    expect(sessions).toHaveLength(12)

    const texts = sessions.flatMap(({ rows }) => rows.flatMap((row) => visibleTexts(row, true)))
    const excerpt = fc.constantFrom(...texts).map((whole) => Array.from(whole.toUpperCase()).slice(-5).join(''))
    const unmarked = excerpt.map((part) => part.replaceAll(/\]\(A\)|[*`_[]/g, '') || 'x')
    let hits = 0
    const property = fc.asyncProperty(
      fc.oneof(text(2), excerpt, unmarked),
      fc.boolean(),
      async (sought, toolOutput) => {
        const has = (candidate) => textPattern(sought).test(candidate)
        const holds = (row) => (candidate) => new Query({ text: sought }).patternFor(row.type).test(candidate)
        const rowsOf = ({ rows }) => rows.filter((row) => visibleTexts(row, toolOutput).some(holds(row))).map(rowId)
        const expected = sessions
          .map((session) => [
            session.sessionId,
            [...(has(session.title) ? ['title'] : []), ...rowsOf(session).slice(-3)],
          ])
          .filter(([, matches]) => matches.length > 0)
        hits += expected.length
        const query = { text: sought, toolOutput }
        const fromDisk = brief(await search(fresh(), query))
        const counts = (results) => results.map(([sessionId, matches]) => [sessionId, matches.length])
        expect(counts(fromDisk)).toEqual(counts(expected))
        for (const [id, matches] of fromDisk) {
          // A row that spans lines far apart may take another's place among the last few.
          const rows = rowsOf(sessions.find(({ sessionId }) => sessionId === id))
          expect(['title', ...rows]).toEqual(expect.arrayContaining(matches))
        }
        // Finding within each session is also what puts it in memory.
        for (const session of sessions) {
          const found = await search(warm, { ...query, session })
          expect(brief(found)[0]?.[1] ?? []).toEqual(rowsOf(session))
        }
        if (!toolOutput) expect(brief(await search(warm, query))).toEqual(expected)
      },
    )
    await fc.assert(property, runs)
    expect(hits).toBeGreaterThan(25)
  })

  test('a phrase is found as it reads in a reply, and only as it was typed in a prompt', async () => {
    const { home, fresh } = scratch()
    const say = 'It is **not** safe to call `close()`, says [the guide](docs/io.md) twice. 这**很重要**吗'
    const session = writers[agent](home, { cwd: home, title: 'T', turns: [saying('Run rm *old now', say)] })
    const [cold, warm] = [fresh, () => (warm.library ??= fresh())]
    await search(warm(), { text: 'x', session: { machine: '.', agent, sessionId: session.sessionId } })
    for (const library of [cold, warm]) {
      const found = async (text) => (await search(library(), { text })).flatMap(({ matches }) => matches[0].match)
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
      const found = (await search(library, { text: phrase })).find((result) => result.sessionId === sessionId)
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
  expect(await search(fresh(), { text: sought })).toHaveLength(3)
})

test('the cache treats as equal all letters that the pattern does', () => {
  const letters = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code))
    .join(' ')
    .match(/\p{Changes_When_Casemapped}/gu)
  const all = letters.join('')
  const apart = letters.filter((letter) =>
    all.match(textPattern(letter, 'g')).some((twin) => !caseless(twin).equals(caseless(letter))),
  )
  expect(apart).toEqual([])
})
