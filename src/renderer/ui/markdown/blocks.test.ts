import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseBlocks, steadied } from './blocks'

const pieces = [
  '# Title\n',
  'words ',
  '\n',
  '\n\n',
  '- item\n',
  '1. item\n',
  '  more\n',
  '> quote\n',
  '```ts\n',
  '```\n',
  '| a | b |\n',
  '|---|---|\n',
  '---\n',
  '**bold** ',
  '[x]\n',
  '[x]: https://example.com\n',
  '\r\n',
  '<div>\n',
  '    code\n',
]

test('any chunking of a text parses as the whole text does', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { maxLength: 30 }),
      fc.integer({ min: 1, max: 12 }),
      (parts, size) => {
        const text = parts.join('')
        let parsed
        for (let end = size; end < text.length; end += size) parsed = parseBlocks(text.slice(0, end), parsed)
        expect(parseBlocks(text, parsed).blocks).toEqual([...parseBlocks(text).blocks])
      },
    ),
    { seed: 7, numRuns: 1500 },
  )
})

test('blocks that are finished are not parsed again', () => {
  const first = parseBlocks('one\n\ntwo\n\nthree\n\nfo')
  expect(parseBlocks('one\n\ntwo\n\nthree\n\nfour', first).blocks[0]).toBe(first.blocks[0])
})

test('emphasis shows as such before it is closed', () => {
  expect(steadied(parseBlocks('so **very').blocks)).toMatchObject([
    { node: { children: [{ text: 'so ' }, { type: 'strong', children: [{ text: 'very' }] }] } },
  ])
})

test('a text that grows past what can be drawn is shown as typed', () => {
  const half = '- a\n\nb\n\n'.repeat(2000)
  expect(parseBlocks(half + half, parseBlocks(half)).blocks).toEqual(parseBlocks(half + half).blocks)
  expect(parseBlocks(half + half).blocks).toMatchObject([{ node: { type: 'typed' } }])
})
