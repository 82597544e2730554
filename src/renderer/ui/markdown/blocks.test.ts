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

test('emphasis shows as such before it is closed, and next to CJK punctuation', () => {
  expect(steadied(parseBlocks('so **very').blocks)).toMatchObject([
    { tokens: [{ type: 'text' }, { type: 'strong', text: 'very' }] },
  ])
  expect(parseBlocks('**注意。**然后').blocks).toMatchObject([{ tokens: [{ type: 'strong' }, { type: 'text' }] }])
})

test('absurd nesting is shown rather than thrown', () => {
  const text = `${'>'.repeat(20_000)} deep`
  expect(
    parseBlocks(text)
      .blocks.map((block) => block.raw)
      .join(''),
  ).toBe(text)
})
