import { Fragment, memo, type ReactNode } from 'react'
import type { MarkdownNode } from '../../../shared/markdown-tree'
import { t } from '../../app/preferences'
import { CodeBlock } from '../code-block'
import { PathLink } from '../path-link'
import { Link } from './link'
import { Run } from './long-runs'
import { placesIn } from './places'

interface Props {
  node: MarkdownNode
  /** A link whose address matches this shows it after its label. */
  addresses?: RegExp
}

export const Block = memo(function Block({ node, addresses }: Props) {
  return draw(node, new Run(), addresses)
})

/** An empty block ends one run of text and starts the next. */
const cut = <span className="block" />

function drawText(text: string, run: Run): ReactNode {
  const parts = run.parts(text)
  // Each change to a script that has no font is slow too, so the middle of one long line waits until it is in sight.
  const isDeferred = (part: string, index: number) => index > 0 && index < parts.length - 1 && !part.includes('\n')
  return parts.length === 1
    ? text
    : parts.map((part, index) => (
        <Fragment key={index}>
          {index > 0 && cut}
          {isDeferred(part, index) ? <span className="deferred">{part}</span> : part}
        </Fragment>
      ))
}

/** Makes a link of each line of a file that the text names. */
function drawPlaces(text: string, run: Run, isCode = false): ReactNode {
  const places = placesIn(text, isCode)
  if (places.length === 0) return drawText(text, run)
  const links = places.map(({ start, end, path, line }, index) => (
    <Fragment key={start}>
      {drawText(text.slice(places[index - 1]?.end, start), run)}
      <PathLink path={path} line={line} className="text-accent">
        {drawText(text.slice(start, end), run)}
      </PathLink>
    </Fragment>
  ))
  return (
    <>
      {links}
      {drawText(text.slice(places.at(-1)?.end), run)}
    </>
  )
}

function draw(node: MarkdownNode, outer: Run, addresses?: RegExp, isInLink = false): ReactNode {
  const { type, text, href = '' } = node
  const run = /^(?:paragraph|heading|typed|t[dh])$/.test(type) ? new Run() : outer
  const inner = node.children.map((child, index) => {
    const drawn = draw(child, run, addresses, isInLink || type === 'link')
    return typeof drawn === 'string' ? drawn : <Fragment key={index}>{drawn}</Fragment>
  })
  switch (type) {
    case 'paragraph':
      return node.tight ? inner : <p>{inner}</p>
    case 'heading':
      // The session's title and each turn's prompt take the first two levels.
      return (
        <div role="heading" aria-level={Math.min(6, node.mark.length + 2)}>
          {inner}
        </div>
      )
    case 'code':
      return <CodeBlock code={text} language={node.language?.split(/[\s:{]/, 1)[0]} />
    case 'typed':
      return <p className="whitespace-pre-wrap">{drawText(text.trimEnd(), run)}</p>
    case 'bullet_list':
      return <ul>{inner}</ul>
    case 'ordered_list':
      return <ol start={node.start}>{inner}</ol>
    case 'list_item':
      return node.checked === undefined ? (
        <li>{inner}</li>
      ) : (
        <li className="task">
          <input type="checkbox" readOnly tabIndex={-1} checked={node.checked} aria-label={t('common.done')} />
          {inner}
        </li>
      )
    case 'table':
      return (
        <div className="block-box overflow-x-auto">
          <table>{inner}</table>
        </div>
      )
    case 'th':
    case 'td': {
      const Cell = type
      return <Cell style={{ textAlign: node.align }}>{inner}</Cell>
    }
    case 'hr':
      return <hr />
    case 's':
      return <del>{inner}</del>
    case 'code_inline':
      return <code>{isInLink ? drawText(text, run) : drawPlaces(text, run, true)}</code>
    case 'break':
      return (
        <>
          <br />
          {run.cutsAtBreak() && cut}
        </>
      )
    case 'link':
    case 'image':
      return (
        <>
          <Link href={href}>{type === 'link' ? inner : drawText(text, run) || t('common.image')}</Link>
          {addresses && !node.bare && href.search(addresses) >= 0 && <span className="text-soft"> ({href})</span>}
        </>
      )
    case 'text':
      return isInLink ? drawText(text, run) : drawPlaces(text, run)
    default: {
      const Element = type
      return <Element>{inner}</Element>
    }
  }
}
