import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { writers } from '../../../../../e2e/support/writers/index.ts'
import { rowId } from '../../../../shared/rows'
import { bestFirst } from '../../../../shared/search'
import { visibleTexts } from '../../../../shared/visible-text'
import { brief, scratch, search, warmed, withHelper } from '../../../../../e2e/support/searching'
import { readConversation } from '../read-all'
import { find, resultOf } from './matches'
import { passagesOf } from './passages'
import { Query } from './query'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 30) }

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
/** On disk, words in two blocks of one reply may not rank as close, so each block ends its line. */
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

test.each(Object.keys(writers))(
  '%s: finds what a plain scan of the visible text finds, from disk and from memory',
  async (agent) => {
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
  },
)
