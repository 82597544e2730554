import { expect, test } from 'vitest'
import { Run } from './long-runs'

test.each(['aא ', 'ภาษาไทย', 'a😀', `${'汉'.repeat(50)}\n`])('a long run of %j is cut, and loses nothing', (unit) => {
  const text = unit.repeat(50_000 / unit.length)
  const parts = new Run().parts(text)
  expect(parts.join('')).toBe(text)
  expect(parts.filter((part) => part.length > 6000 || !part.isWellFormed())).toEqual([])
  if (/\s$/.test(unit)) expect(parts.filter((part) => !part.endsWith(unit))).toEqual([])
})

test('Latin text and a text of the usual length are left whole', () => {
  expect(new Run().parts('é '.repeat(50_000))).toHaveLength(1)
  expect(new Run().parts('汉'.repeat(5000))).toHaveLength(1)
})
