/** Parses only the end of a text again when it has grown. */
import remend from 'remend'
import {
  asTyped,
  type MarkdownBlock,
  type MarkdownTree,
  maxWeight,
  parseMarkdown,
  weightOf,
} from '../../../shared/markdown-tree'

export interface Parsed extends MarkdownTree {
  source: string
}

/** A block can still merge with the one before it, across a blank line, as a list's next item does. */
const unsettledBlocks = 2
/** Looking for open marks takes quadratic time, so in a longer block only the last line is looked at. */
const steadiedCharacters = 2000

export function parseBlocks(text: string, previous?: Parsed): Parsed {
  const source = text.replaceAll(/\r\n?/g, '\n')
  if (!previous || previous.definesLinks || !source.startsWith(previous.source))
    return { source, ...parseMarkdown(source) }
  const tooHeavy = { source, blocks: [asTyped(source, Infinity)], definesLinks: false }
  if (weightOf(previous.blocks) > maxWeight) return tooHeavy
  const kept = previous.blocks.slice(0, -unsettledBlocks)
  const end = parseMarkdown(source.slice(kept.reduce((length, block) => length + block.source.length, 0)))
  if (end.definesLinks) return { source, ...parseMarkdown(source) }
  const blocks = [...kept, ...end.blocks]
  return weightOf(blocks) > maxWeight ? tooHeavy : { source, blocks, definesLinks: false }
}

/** Closes the emphasis or code span that the last block has left open, so that it does not flicker as it streams. */
export function steadied(blocks: MarkdownBlock[]): MarkdownBlock[] {
  const last = blocks.at(-1)
  if (!last || last.node.type === 'code' || last.node.type === 'typed') return blocks
  const { source } = last
  const from = source.length > steadiedCharacters ? source.lastIndexOf('\n') + 1 : 0
  if (source.length - from > steadiedCharacters) return blocks
  const closed =
    source.slice(0, from) + remend(source.slice(from), { linkMode: 'text-only', katex: false, htmlTags: false })
  return closed === source ? blocks : [...blocks.slice(0, -1), ...parseMarkdown(closed).blocks]
}
