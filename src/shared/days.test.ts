import { expect, test } from 'vitest'
import { startOfDay } from './days'

const now = new Date(2026, 2, 3, 15, 30).getTime()

test.each([
  ['2026-02-28', 0, new Date(2026, 1, 28)],
  ['2026-02-28', 1, new Date(2026, 2, 1)],
  ['1d', 0, new Date(2026, 2, 3)],
  ['7d', 0, new Date(2026, 1, 25)],
])('%s, %i days on, begins at local midnight', (name, later, expected) => {
  expect(startOfDay(name, later, now)).toBe(expected.getTime())
})

test.each(['', '0d', '7', 'monday', '2026-02-30', '2026-13-01', '2026-3-1', '2026-03'])('%j is no day', (name) => {
  expect(startOfDay(name)).toBeUndefined()
})
