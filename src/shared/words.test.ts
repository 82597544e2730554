import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinWords, splitWords } from './words'

test('splits at spaces outside quotes, and leaves backslashes and shell syntax alone', () => {
  expect(splitWords(String.raw` "C:\Program Files\编辑器.cmd"  --name='a b' "" $HOME it's `)).toEqual([
    String.raw`C:\Program Files\编辑器.cmd`,
    '--name=a b',
    '',
    '$HOME',
    "it's",
  ])
})

test('reads back any words', async () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '中', '\n') })
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(joinWords(words))).toEqual(words)
    }),
    { seed: 1, numRuns: 500 },
  )
})
