import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { textPattern } from '../../shared/text-pattern'
import { visibleTexts } from '../../shared/visible-text'
import { matcher, matchIn } from './row-matches'

const call = (fields) => ({ type: 'tool_call', id: 'c', ...fields })
const counts = (row, words, toolOutput = true) =>
  matcher(words, toolOutput)(row).map(({ field, count }) => [field, count])

test('a match is counted once, where it is shown', () => {
  const diffs = [{ path: '/p/owl.ts', oldText: 'owl\nold owl\n', newText: 'owl\nnew\n' }]
  const row = call({ title: 'Edit owl.ts', paths: ['/p/owl.ts'], diffs, output: 'Owl, owl' })
  expect(counts(row, 'owl', false)).toEqual([['path:/p/owl.ts', 1]])
  expect(counts(row, 'owl')).toEqual([
    ['path:/p/owl.ts', 1],
    ['diff:0', 2],
    ['output', 2],
  ])
  expect(matchIn(row, 'owl', 4)).toMatchObject({ field: 'output', nth: 1 })
})

test('output matches as it reads in a terminal', () => {
  const row = call({ output: '10%\r20%\r\x1b[Kdone \x1b[31mbadly\x1b[0m' })
  expect(['done bad', '31m', '10%'].map((words) => counts(row, words).length)).toEqual([1, 0, 0])
})

test("find has a match in just those rows that the host's search names", async () => {
  const text = fc
    .array(fc.constantFrom('a', 'm', '1', ' ', '\n', '\r', '\x1b[1m', '\x1b[K'))
    .map((parts) => parts.join(''))
  const diff = fc.record({ path: text, oldText: text, newText: text })
  const fields = fc.record(
    {
      title: text,
      paths: fc.array(text, { maxLength: 1 }),
      prose: text,
      output: text,
      diffs: fc.array(diff, { maxLength: 1 }),
    },
    { requiredKeys: [] },
  )
  const property = fc.property(fields, fc.stringMatching(/^[am1 ]{2,3}$/), fc.boolean(), (known, words, toolOutput) => {
    const named = visibleTexts(call(known), toolOutput).some((shown) => textPattern(words).test(shown))
    expect(counts(call(known), words, toolOutput).length > 0).toBe(named)
  })
  await fc.assert(property, { seed: 7, numRuns: 2000 })
})
