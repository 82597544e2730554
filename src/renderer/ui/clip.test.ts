import { expect, test } from 'vitest'
import { clip } from './clip'

const text = Array.from({ length: 1000 }, (_, index) => `line ${index}`).join('\n')
const budget = { lines: 3, characters: 1000 }

test('a short text is whole', () => {
  expect(clip('a\nb', budget)).toEqual({ text: 'a\nb', before: false, after: false })
  expect(clip('a\nb', { ...budget, keep: 'end' })).toEqual({ text: 'a\nb', before: false, after: false })
})

test('keeps the start or the end', () => {
  expect(clip(text, budget)).toEqual({ text: 'line 0\nline 1\nline 2', before: false, after: true })
  expect(clip(text, { ...budget, keep: 'end' })).toEqual({
    text: 'line 997\nline 998\nline 999',
    before: true,
    after: false,
  })
})

test('one endless line is bounded too', () => {
  expect(clip('x'.repeat(1e6), budget).text).toHaveLength(1000)
})

test('what is sought is never clipped away', () => {
  expect(clip(text, budget, /LINE 500/i)).toEqual({ text: 'line 500\nline 501\nline 502', before: true, after: true })
  expect(clip(`${'x'.repeat(1e5)}needle${'y'.repeat(1e5)}`, budget, /needle/).text).toContain('needle')
})
