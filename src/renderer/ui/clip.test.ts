import { expect, test } from 'vitest'
import { clip } from './clip'
import { locate } from './sought'

const lines = Array.from({ length: 1000 }, (_, index) => `line ${index}`).join('\n')
const budget = { lines: 4, characters: 1000 }

function shown(text, more?, match?) {
  const { start, end } = clip(text, { ...budget, ...more }, match && locate(text, match))
  return text.slice(start, end)
}

test('a short text is whole', () => {
  expect(shown('a\nb')).toBe('a\nb')
  expect(shown('a\nb', { keep: 'end' })).toBe('a\nb')
})

test('keeps the start or the end', () => {
  expect(shown(lines)).toBe('line 0\nline 1\nline 2\nline 3')
  expect(shown(lines, { keep: 'end' })).toBe('line 996\nline 997\nline 998\nline 999')
})

test('one endless line is bounded too', () => {
  expect(shown('x'.repeat(1e6))).toHaveLength(1000)
})

test('the match that is sought is never clipped away', () => {
  expect(shown(lines, {}, { pattern: /00/g, nth: 4 })).toBe('line 498\nline 499\nline 500\nline 501')
  expect(shown(`${'x'.repeat(1e5)}needle${'y'.repeat(1e5)}`, {}, { pattern: /needle/g, nth: 0 })).toContain('needle')
})
