import { expect, test } from 'vitest'
import { parseMarkdown } from './markdown-tree'

const nodesOf = (text) => parseMarkdown(text).blocks.map(({ node }) => node)

test.each([
  ['quotes', `${'>'.repeat(20_000)} deep`],
  ['lists', `${'- '.repeat(20_000)}deep`],
  ['emphasis', `${'*'.repeat(20_000)}deep${'*'.repeat(20_000)}`],
  ['empty cells', `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'b\n'.repeat(250)}\n`.repeat(60)],
  ['code blocks', '```\n```\n'.repeat(10_000)],
])('a text with too many %s is left as typed', (_, text) => {
  expect(nodesOf(text)).toMatchObject([{ type: 'typed', text }])
})

// Parsers that search ahead for each mark take minutes over these.
test.each(['_a ', '*a ', '~~a ', '_a@', 'a>#*', '[a]('])('a long run of %j is parsed', (unit) => {
  expect(nodesOf(unit.repeat(unit === 'a>#*' ? 20_000 : 33_000))).toHaveLength(1)
})

test('emphasis closes next to CJK punctuation', () => {
  expect(nodesOf('**注意。**然后')).toMatchObject([{ children: [{ type: 'strong' }, { text: '然后' }] }])
})

test('addresses become links, as written, and file names do not', () => {
  const [{ children }] = nodesOf('See www.example.com/a, https://example.com/ü, [b](C:\\app\\b.ts), main.py //a.b/c')
  expect(children.flatMap(({ href }) => href ?? [])).toEqual([
    'http://www.example.com/a',
    'https://example.com/ü',
    'C:\\app\\b.ts',
  ])
})
