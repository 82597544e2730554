import { memo, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { asTyped, type MarkdownBlock } from '../../../shared/markdown-tree'
import { Clipped } from '../clipped'
import {
  countedFrom,
  countMatches,
  type Field,
  locate,
  type Match,
  maxMatchesInText,
  Sought,
  useSought,
} from '../sought'
import { rangesOf } from '../text-ranges'
import { type Parsed, parseBlocks, steadied } from './blocks'
import { Block } from './elements'

interface Props {
  text: string
  field?: Field
  streaming?: boolean
}

/** Untrusted Markdown. HTML in it is shown as text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text, field, streaming }: Props) {
  return (
    <div className="prose">
      <Clipped text={text} field={field} lines={20_000} characters={100_000}>
        {(shown) => <Blocks text={shown} streaming={streaming} />}
      </Clipped>
    </div>
  )
})

function Blocks({ text, streaming }: Props) {
  const [parser] = useState(incrementalParser)
  const blocks = useMemo(() => (streaming ? steadied(parser(text)) : parser(text)), [parser, text, streaming])
  const sought = useSought()
  const holder = useMemo(() => sought && blockHolding(blocks, sought), [blocks, sought])
  return (
    <Sought value={undefined}>
      {blocks.map((block, index) =>
        holder?.index === index ? (
          <SoughtBlock key={`${index} ${holder.match.pattern}`} block={block} match={holder.match} />
        ) : (
          <Block key={index} node={block.node} />
        ),
      )}
    </Sought>
  )
}

function incrementalParser() {
  let parsed: Parsed | undefined
  return (text: string) => (parsed = parseBlocks(text, parsed)).blocks
}

function blockHolding(blocks: MarkdownBlock[], sought: Match): { index: number; match: Match } | undefined {
  const text = blocks.map(({ source }) => source).join('')
  const at = locate(text, sought)
  let start = 0
  for (const [index, { source }] of blocks.entries()) {
    if (at && at.start < start + source.length) return { index, match: countedFrom(start, text, sought, at) }
    start += source.length
  }
  return undefined
}

/** Matches are counted in a block's source. If drawing it loses one, such as `## a` or `a | b`, it is shown as typed. */
function SoughtBlock({ block: { node, source }, match }: { block: MarkdownBlock; match: Match }) {
  const { pattern, nth } = match
  const element = useRef<HTMLDivElement>(null)
  const [losesMatch, setLosesMatch] = useState(false)
  useLayoutEffect(() => {
    if (!element.current) return
    // A code block may be clipped, and then keeps the match by itself.
    const drawn =
      node.type === 'code'
        ? countMatches(node.text, pattern)
        : rangesOf(element.current, pattern).take(maxMatchesInText).toArray().length
    if (drawn !== countMatches(source, pattern)) setLosesMatch(true)
  }, [node, source, pattern])
  return (
    <div ref={element} data-sought={nth} className={node.type === 'heading' ? 'not-first:mt-5' : 'block-box'}>
      <Sought value={node.type === 'code' ? match : undefined}>
        <Block node={losesMatch ? asTyped(source).node : node} addresses={pattern} />
      </Sought>
    </div>
  )
}
