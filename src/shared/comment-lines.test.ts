import { expect, test } from 'vitest'
import { findLines, surroundingsOf } from './comment-lines'

const textsOf = (file) => new Map(file.split('\n').map((text, index) => [index + 1, text]))
const [a, b] = ['function a() {\n  return 1\n}\n\n', 'function b() {\n  return 2\n}\n']

test.each([
  ['nothing has changed', 6, a + b, 6],
  ['lines were added above', 6, `// One\n// Two\n${a}${b}`, 8],
  ['lines were removed above', 7, b, 3],
  ['a line was added just above', 6, a + b.replace('  return', '  log()\n  return'), 7],
  ['a line that says the same took its number', 7, `function c() {\n}\n\n\n${a}${b}`, 11],
  ['the file was indented anew, with CRLF', 6, `\n${a}${b}`.replaceAll('  ', '\t').replaceAll('\n', '\r\n'), 7],
  ['the line itself has changed', 6, a + b.replace('2', '3'), undefined],
  ['only a line that says the same is left', 7, a, undefined],
])('a comment’s line when %s', (_, from, file, expected) => {
  const comment = { lines: { path: 'a.js', side: 'new', from, to: from }, around: surroundingsOf(textsOf(a + b), from) }
  expect(findLines(textsOf(file), comment)?.from).toBe(expected)
})
