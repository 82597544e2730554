/** Splits Markdown into top-level blocks, and parses only the end again when the text has grown. */
import { Marked, type MarkedToken } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'
import remend from 'remend'

const marked = new Marked({ gfm: true, breaks: true }, cjkFriendly())

export interface Parsed {
  source: string
  blocks: MarkedToken[]
}

/** A block can still merge with the one before it, across a blank line, as a list's next item does. */
const unsettledBlocks = 3

export function parseBlocks(text: string, previous?: Parsed): Parsed {
  const source = text.replaceAll(/\r\n?/g, '\n')
  // A link definition changes how blocks before and after it read.
  const grown = previous && source.startsWith(previous.source) && !source.includes(']:')
  const kept = grown ? previous.blocks.slice(0, -unsettledBlocks) : []
  const settled = kept.map((block) => block.raw).join('')
  if (!source.startsWith(settled)) return { source, blocks: lex(source) }
  return { source, blocks: [...kept, ...lex(source.slice(settled.length))] }
}

/** Closes the emphasis or code span that the last block has left open, so that it does not flicker as it streams. */
export function steadied(blocks: MarkedToken[]): MarkedToken[] {
  const last = blocks.at(-1)
  if (!last || last.type === 'code') return blocks
  const closed = remend(last.raw, { linkMode: 'text-only', katex: false, htmlTags: false })
  return closed === last.raw ? blocks : [...blocks.slice(0, -1), ...lex(closed)]
}

function lex(source: string): MarkedToken[] {
  try {
    return marked.lexer(source) as MarkedToken[]
  } catch {
    // Nesting deep enough to overflow the stack is shown as it was written.
    return [{ type: 'code', raw: source, text: source }]
  }
}
