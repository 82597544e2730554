import { decodeHTMLStrict } from 'entities/decode'
import type { MarkedToken, Token, Tokens } from 'marked'
import { Fragment, memo, type ReactNode } from 'react'
import { t } from '../../app/preferences'
import { CodeBlock } from '../code-block'
import { Link } from './link'

const maxDepth = 40

export const Block = memo(
  function Block({ token }: { token: MarkedToken }) {
    return draw(token, 0)
  },
  (before, after) => before.token === after.token,
)

function drawAll(tokens: Token[], depth: number): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{draw(token as MarkedToken, depth + 1)}</Fragment>)
}

function draw(token: MarkedToken, depth: number): ReactNode {
  if (depth > maxDepth) return token.raw
  const inner = 'tokens' in token && token.tokens ? drawAll(token.tokens, depth) : undefined
  switch (token.type) {
    case 'paragraph':
      return <p>{inner}</p>
    case 'heading':
      // The session's title and each turn's prompt take the first two levels.
      return (
        <div role="heading" aria-level={Math.min(6, token.depth + 2)}>
          {inner}
        </div>
      )
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/[\s:{]/, 1)[0]} />
    case 'blockquote':
      return <blockquote>{inner}</blockquote>
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{drawAll(token.items, depth)}</ol>
      ) : (
        <ul>{drawAll(token.items, depth)}</ul>
      )
    case 'list_item':
      return <li className={token.task ? 'task' : undefined}>{inner}</li>
    case 'checkbox':
      return <input type="checkbox" readOnly tabIndex={-1} checked={token.checked} aria-label={t('common.done')} />
    case 'table':
      return drawTable(token, depth)
    case 'hr':
      return <hr />
    case 'strong':
      return <strong>{inner}</strong>
    case 'em':
      return <em>{inner}</em>
    case 'del':
      return <del>{inner}</del>
    case 'codespan':
      return <code>{token.text}</code>
    case 'br':
      return <br />
    case 'link':
      return <Link href={token.href}>{inner}</Link>
    case 'image':
      return <Link href={token.href}>{token.text || t('common.image')}</Link>
    case 'html':
      return token.block ? <p className="whitespace-pre-wrap">{token.raw.trimEnd()}</p> : token.raw
    case 'escape':
      return token.text
    case 'text':
      return inner ?? decodeHTMLStrict(token.raw)
    case 'space':
    case 'def':
      return null
  }
}

function drawTable({ header, rows }: Tokens.Table, depth: number): ReactNode {
  const cells = (row: Tokens.TableCell[], Cell: 'th' | 'td') =>
    row.map(({ tokens, align }, index) => (
      <Cell key={index} style={{ textAlign: align ?? undefined }}>
        {drawAll(tokens, depth)}
      </Cell>
    ))
  return (
    <div className="block-box overflow-x-auto">
      <table>
        <thead>
          <tr>{cells(header, 'th')}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells(row, 'td')}</tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
