import { memo, useMemo, useState } from 'react'
import { Clipped } from '../clipped'
import { parseBlocks, steadied } from './blocks'
import { Block } from './elements'

interface Props {
  text: string
  streaming?: boolean
}

/** Untrusted Markdown. HTML in it is shown as text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text, streaming }: Props) {
  return (
    <div className="prose">
      <Clipped text={text} lines={20_000} characters={100_000}>
        {(shown) => <Blocks text={shown} streaming={streaming} />}
      </Clipped>
    </div>
  )
})

function Blocks({ text, streaming }: Props) {
  const [parser] = useState(incrementalParser)
  const blocks = useMemo(() => (streaming ? steadied(parser(text)) : parser(text)), [parser, text, streaming])
  return blocks.map(({ node }, index) => <Block key={index} node={node} />)
}

function incrementalParser() {
  let parsed: ReturnType<typeof parseBlocks> | undefined
  return (text: string) => (parsed = parseBlocks(text, parsed)).blocks
}
