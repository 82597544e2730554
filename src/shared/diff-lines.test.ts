import { expect, test } from 'vitest'
import { lineDiff } from './diff-lines'

const numbered = (count, prefix = '') => Array.from({ length: count }, (_, index) => `${prefix}${index}`)
const diff = (oldText, newText) => lineDiff({ path: 'a', oldText, newText })

test('keeps three lines around a change and leaves out the rest', () => {
  const lines = numbered(20)
  const result = diff(lines.join('\n'), lines.with(10, 'ten').join('\n'))
  expect(result).toMatchObject({ added: 1, removed: 1 })
  expect(result.lines.map(({ kind, text }) => (kind === 'gap' ? '…' : text)).join(' ')).toBe(
    '… 7 8 9 10 ten 11 12 13 …',
  )
})

test('new and deleted files, and fragments without a last newline', () => {
  expect(diff(null, 'a\nb\n')).toMatchObject({ added: 2, removed: 0 })
  expect(diff('a\r\nb', null)).toMatchObject({ added: 0, removed: 2, lines: [{ text: 'a' }, { text: 'b' }] })
  expect(diff('a', 'a\nb')).toMatchObject({ added: 1, removed: 0 })
})

test('a rewrite too large to compare shows as a replacement', () => {
  expect(diff(numbered(5000, 'a').join('\n'), numbered(4000, 'b').join('\n'))).toMatchObject({
    added: 4000,
    removed: 5000,
  })
})
