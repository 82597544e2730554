import { expect, test } from 'vitest'
import { parseHunks, treeOrder } from '../../shared/git'
import { treeLines } from './file-tree'
import { piecesOf } from './line-text'
import { hunkRows } from './rows'
import { linesIn, quoted, withComments } from './selection'

const side = { path: 'a.js', mode: '100644' }
const file = { path: 'a.js', before: side, after: side }
const hunks = parseHunks('@@ -30,7 +32,8 @@ total\n a\n b\n c\n-old\n+new\n+more\n d\n e\n f\n')
const oldLines = Array.from({ length: 40 }, (_, index) => `line ${index + 1}`)
const drawn = (rows) =>
  rows
    .map((row) =>
      row.type === 'gap'
        ? `${row.hidden?.from}…${row.hidden?.to}`
        : (row.id ?? `${row.new.oldNumber ?? ''}:${row.new.newNumber ?? ''}`),
    )
    .join(' ')

test('context opens from either end of a gap, with the numbers of both sides', () => {
  const middle = '30:32 31:33 32:34 33: :35 :36 34:37 35:38 36:39'
  expect(drawn(hunkRows(file, { hunks, revealed: [] }, 'unified'))).toBe(`1…29 ${middle} 37…Infinity`)
  const revealed = [
    { from: 28, to: 29 },
    { from: 37, to: 38 },
  ]
  expect(drawn(hunkRows(file, { hunks, oldLines, revealed }, 'unified'))).toBe(
    `1…27 28:30 29:31 ${middle} 37:40 38:41 39…40`,
  )
})

test('a comment names the new lines unless only old ones are chosen, and leaves lines that have changed', () => {
  const rows = hunkRows(file, { hunks, revealed: [] }, 'unified')
  const about = (first, last) => quoted('a.js', linesIn(rows, { first, last, side: 'new' }), 'new')
  expect(about(4, 4)).toEqual({ lines: { path: 'a.js', side: 'old', from: 33, to: 33 }, quote: '-old' })
  expect(about(3, 5)).toEqual({ lines: { path: 'a.js', side: 'new', from: 34, to: 35 }, quote: ' c\n-old\n+new' })
  const comment = { id: 'note', path: 'a.js', ...about(3, 5) }
  expect(drawn(withComments(rows, [comment]))).toContain(':35 note :36')
  expect(drawn(withComments(rows, [{ ...comment, quote: '+other' }]))).not.toContain('note')
})

test.each([
  ['const total = price * count', 'const total = price * amount', 'const total = price * [amount]'],
  ['let a = 1', 'return something.else()', 'return something.else()'],
  ['价格不能为空', '数量不能为空', '[数量]不能为空'],
  ['same', 'same\r', 'same[␍]'],
  ['if (isAdmin)', 'if (isAdmin\u202e)', 'if (isAdmin[\\u{202e}])'],
])('marks what changed from %j to %j', (old, text, marked) => {
  const pieces = piecesOf({ kind: 'added', text }, { kind: 'removed', text: old })
  expect(pieces.map((piece) => (piece.changed ? `[${piece.text}]` : piece.text)).join('')).toBe(marked)
})

test('side by side, a changed line stands beside the one that it was', () => {
  const changed = parseHunks('@@ -1,3 +1,2 @@\n-// Old note\n-let size = 0\n-go()\n+let size = 1\n+stop()\n')
  const lines = hunkRows(file, { hunks: changed, revealed: [] }, 'split').slice(1)
  expect(lines.map((row) => row.new?.text)).toEqual([undefined, 'let size = 1', 'stop()'])
})

test('the file list has folders first, and joins those that hold only another', () => {
  const paths = ['z.md', 'src/a.js', 'src/ui/b.js', 'docs/en/guide/c.md', 'docs/en/d.md', 'src-old/e.js'].sort(
    treeOrder,
  )
  const lines = treeLines(paths.map((path) => ({ path }))).map(({ depth, name }) => ' '.repeat(depth) + name)
  expect(lines).toEqual([
    'docs/en',
    ' guide',
    '  c.md',
    ' d.md',
    'src-old',
    ' e.js',
    'src',
    ' ui',
    '  b.js',
    ' a.js',
    'z.md',
  ])
})
