import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesOf, joinBytes } from './bytes'
import { Lines } from './lines'

/** Lengths that put line breaks and needles on both sides of the 64 KB blocks' edges. */
const padding = fc.oneof(fc.nat(40), fc.integer({ min: 65_520, max: 65_545 }), fc.constant(140_000))
const line = fc.tuple(padding, fc.constantFrom('', 'needle', 'é中')).map(([length, end]) => 'x'.repeat(length) + end)

test('lines are the same forwards, backwards and by their content, wherever the blocks end', async () => {
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), fc.nat(), (texts, cut) => {
      const whole = Buffer.from(texts.join('\n'))
      const seam = cut % (whole.length + 1)
      const lines = new Lines(joinBytes(bytesOf(whole), seam, bytesOf(whole.subarray(seam))))
      const read = (found) => Array.from(found, ({ bytes }) => bytes.toString().trim())
      const expected = texts.filter(Boolean)
      expect(read(lines.forwards())).toEqual(expected)
      expect(read(lines.backwards())).toEqual(expected.toReversed())
      expect(read(lines.containing('needle'))).toEqual(expected.filter((text) => text.endsWith('needle')).reverse())
    }),
    { seed: 1, numRuns: 150 },
  )
})
