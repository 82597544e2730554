import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { unfoldedLines } from './unfolded-diff'

test('an unfolded diff holds every line of both texts, once', async () => {
  const run = fc.tuple(fc.constantFrom('both', 'both', 'old', 'new'), fc.array(fc.constantFrom('a', 'b', 'c', '}')))
  const property = fc.property(fc.array(run), fc.constantFrom('\n', '\r\n'), (runs, end) => {
    const without = (side) => runs.flatMap(([where, lines]) => (where === side ? [] : lines))
    const textOf = (lines) => lines.map((line) => line + end).join('')
    const lines = unfoldedLines({ path: 'a', oldText: textOf(without('new')), newText: textOf(without('old')) })
    const shownWithout = (left) => lines.filter(({ kind }) => kind !== left).map(({ text }) => text)
    expect([shownWithout('added'), shownWithout('removed')]).toEqual([without('new'), without('old')])
  })
  await fc.assert(property, { seed: 7, numRuns: 1000 })
})
