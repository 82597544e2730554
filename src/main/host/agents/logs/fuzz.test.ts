/** Recorded logs, damaged at random. `FUZZ_RUNS` and `FUZZ_SEED` make a longer run. */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { jsonLines, linesOf, recordings, scratchStore } from '../../../../../e2e/support/stores'
import { Failure } from '../../../../shared/problem'
import { visibleTexts } from '../../../../shared/visible-text'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 40) }
const rollback = '{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}'

const damage = fc.record({
  how: fc.constantFrom('drop', 'repeat', 'cut', 'relink', 'relink', 'value', 'value', 'value', 'roll back'),
  at: fc.nat(),
  other: fc.nat(),
  value: fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, [null], { toString: 1 }, -1, 1e300, '', 'user')),
})

function apply(lines: string[], { how, at, other, value }): void {
  const index = at % lines.length
  const line = lines[index]
  const partner = lines[other % lines.length]
  if (how === 'drop') lines.splice(index, 1)
  else if (how === 'repeat') lines.splice(index, 0, partner)
  else if (how === 'cut') lines[index] = line.slice(0, other % (line.length + 1))
  else if (how === 'roll back') lines.splice(index, 0, rollback)
  else if (how === 'relink')
    lines[index] = line.replace(/(?<="parentUuid":)"[^"]*"/, /(?<="uuid":)"[^"]*"/.exec(partner)?.[0] ?? 'null')
  else if (line.endsWith('}') && isJson(line)) {
    let countdown = (other % line.split('":').length) + 1
    lines[index] = JSON.stringify(JSON.parse(line), (_, inner) => (countdown-- === 0 ? value : inner))
  }
}

function isJson(line: string): boolean {
  try {
    return Boolean(JSON.parse(line))
  } catch {
    return false
  }
}

test.for([
  ['claude', 'current'],
  ['codex', 'current'],
  ['codex', 'legacy'],
  ['gemini', 'current'],
  ['copilot', 'current'],
] as const)(
  'a damaged %s log in the %s format reads the same however it is paged',
  { timeout: 0 },
  async ([agent, format]) => {
    const { addRecording, store, read, summary } = scratchStore(agent)
    const id = addRecording()
    const file = await store.locate(id)
    const [header, ...turn] = readFileSync(join(recordings, 'codex/legacy-history.jsonl'), 'utf8').trim().split('\n')
    const calls = linesOf(file.path).filter((line) => /_call(_output)?"/.test(line))
    const original = format === 'legacy' ? [header, ...turn, ...calls, ...turn, ...turn] : linesOf(file.path)
    await fc.assert(
      fc.asyncProperty(
        fc.array(damage, { minLength: 1, maxLength: 30, size: 'max' }),
        fc.nat(20_000),
        async (damages, bytes) => {
          const lines = [...original]
          for (const change of damages) apply(lines, change)
          writeFileSync(file.path, jsonLines(lines))
          const whole = await read(id, Infinity)
          expect(await read(id, bytes)).toEqual(whole)
          for (const row of whole.rows) {
            expect([row.id, ...visibleTexts(row, true)].every((text) => typeof text === 'string')).toBe(true)
          }
          await store.setup(file)
          await summary(id).catch((error) => expect(error).toBeInstanceOf(Failure))
        },
      ),
      runs,
    )
  },
)
