import { expect, test } from 'vitest'
import { barsOf, ticksUpTo } from './bars'

const chart = {
  days: ['2026-02-28', '2026-03-01', '2026-03-02'],
  series: [{ values: [1, 2, 4] }, { values: [8, 0, 0] }],
}
const used = (since: string) => {
  const { unit, bars } = barsOf(chart, { since, until: '2026-03-04' })
  return [unit, ...bars.flatMap((bar) => (bar.sum > 0 ? `${bar.since} ${bar.until} ${bar.sum}` : []))]
}

test('bars are days, weeks or months, as the span allows, and hold every day once', () => {
  expect(barsOf(chart, { since: '2026-02-27', until: '2026-03-03' }).bars.map(({ sum }) => sum)).toEqual([
    0, 9, 2, 4, 0,
  ])
  expect(used('2025-10-01')).toEqual(['week', '2026-02-23 2026-03-01 11', '2026-03-02 2026-03-04 4'])
  expect(used('2023-01-31')).toEqual(['month', '2026-02-01 2026-02-28 9', '2026-03-01 2026-03-04 6'])
})

test('the scale is round and reaches the highest bar', () => {
  expect([0, 7, 1_900_000].map(ticksUpTo)).toEqual([[0], [0, 2, 4, 6, 8], [0, 5e5, 1e6, 1.5e6, 2e6]])
})
