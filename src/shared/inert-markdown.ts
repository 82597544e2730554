/**
 * Untrusted text as Markdown that any viewer can open safely: no raw HTML, no image, no link but to the web or mail,
 * and no open fence that swallows what follows.
 *
 * Viewers disagree about odd Markdown, so nothing is patched in place. The text is parsed and written afresh in forms
 * that all viewers read alike, with everything else escaped.
 */
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { webUrl } from './links'
import { printable, printableLine } from './printable'

/** Longer or deeper text is kept as it was written, in a code block. */
const limits = { characters: 100_000, depth: 20 }

/** Every construct that is unsafe, or that can reach past the end of the text, has one of these. */
const risky = /[<[`]|~~~/

export function inertMarkdown(untrusted: string): string {
  const text = printable(untrusted).trimEnd()
  if (!risky.test(text)) return text
  if (text.length > limits.characters) return fenced(text)
  try {
    return blocks(new Lexer({ gfm: true }).lex(text), 0)
  } catch {
    // Nesting deep enough to overflow the parser's stack.
    return fenced(text)
  }
}

export function fenced(untrusted: string, language = ''): string {
  const text = printable(untrusted).replace(/\n$/, '')
  const fence = backticksAround(text, 3)
  return `${fence}${/^[\w+#.-]*/.exec(language)?.[0]}\n${text}\n${fence}`
}

export function codeSpan(untrusted: string): string {
  const text = printableLine(untrusted)
  const fence = backticksAround(text, 1)
  const gap = text.includes('`') ? ' ' : ''
  return text && fence + gap + text + gap + fence
}

/** One line of plain text. */
export function literal(untrusted: string): string {
  return escaped(printableLine(untrusted))
}

export function quoted(markdown: string): string {
  return markdown.replaceAll(/^/gm, '> ')
}

function backticksAround(text: string, fewest: number): string {
  let length = fewest
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1)
  return '`'.repeat(length)
}

/** Also breaks up bare addresses, which a viewer would extend over the escapes that follow them. */
function escaped(text: string): string {
  return text.replaceAll(/[\\`*[\]<|~]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\.|!$/gi, '\\$&')
}

function blocks(tokens: Token[], depth: number): string {
  return (tokens as MarkedToken[])
    .map((token) => (depth > limits.depth ? fenced(token.raw) : block(token, depth + 1)))
    .filter(Boolean)
    .join('\n\n')
}

function block(token: MarkedToken, depth: number): string {
  switch (token.type) {
    case 'space':
    case 'def':
    case 'checkbox':
      return ''
    case 'hr':
      return '***'
    case 'code':
      return fenced(token.text, token.lang)
    case 'html':
      return fenced(token.raw.trimEnd(), 'html')
    case 'heading':
      return `${'#'.repeat(token.depth)} ${inline(token.tokens).replaceAll('\n', ' ')}`
    case 'blockquote':
      return quoted(blocks(token.tokens, depth))
    case 'list':
      return token.items
        .map((item, index) => listItem(item, token.ordered ? Number(token.start) + index : undefined, depth))
        .join('\n')
    case 'table':
      return table(token)
    default:
      return paragraph(('tokens' in token && token.tokens) || [token])
  }
}

/** No line may read as the start of another kind of block. */
function paragraph(tokens: Token[]): string {
  return inline(tokens)
    .split('\n')
    .map((line) => line.trim().replace(/^(?=[#>+=:-]|~~~|\*+(?:\s|$))|(?<=^\d+)(?=[.)](?:\s|$))/, '\\'))
    .filter(Boolean)
    .join('\n')
}

function listItem({ tokens, task, checked }: Tokens.ListItem, number: number | undefined, depth: number): string {
  const marker = number === undefined ? '- ' : `${number % 1e9}. `
  const body = blocks(tokens, depth)
  // A box in front of a fence would turn it into text.
  const box = task && /^[\p{L}\p{N}]/u.test(body) && !/^\d+\. /.test(body) ? `[${checked ? 'x' : ' '}] ` : ''
  return marker + box + body.replaceAll('\n', `\n${' '.repeat(marker.length)}`)
}

function table({ header, rows, align }: Tokens.Table): string {
  const rule = align.map((side) => (side ? { left: ':--', center: ':-:', right: '--:' }[side] : '---'))
  const cells = (row: Tokens.TableCell[]) => row.map(({ tokens }) => inline(tokens, true).replaceAll('\n', ' '))
  return [cells(header), rule, ...rows.map(cells)].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

function inline(tokens: Token[], inCell = false): string {
  let written = ''
  // Text is escaped in whole runs, since an address may span several tokens.
  let plain = ''
  let afterCode = false
  const markup = (text: string): void => {
    // Two code spans that touch would read as one with a longer fence.
    written += escaped(plain) + (afterCode && plain === '' && text.startsWith('`') ? ' ' : '') + text
    afterCode = text.endsWith('`')
    plain = ''
  }
  const around = (open: string, inner: Token[], close: string, inLink: boolean): void => {
    markup(open)
    for (const token of inner) write(token as MarkedToken, inLink)
    markup(close)
  }
  const write = (token: MarkedToken, inLink: boolean): void => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del': {
        const mark = { strong: '**', em: '*', del: '~~' }[token.type]
        return around(mark, token.tokens, mark, inLink)
      }
      case 'codespan':
        // Viewers differ on where a cell or a link's label ends, if code in it holds such a character.
        if (token.text.trim() === '' || (inCell && token.text.includes('|')) || (inLink && /[[\]`\\]/.test(token.text)))
          break
        return markup(codeSpan(token.text))
      case 'link':
      case 'image': {
        const address = inLink ? undefined : webAddress(token.href)
        if (address && (token.text === token.href || token.text === '')) return markup(`<${address}>`)
        if (address) return around('[', token.tokens, `](${address})`, true)
        for (const part of token.tokens) write(part as MarkedToken, inLink)
        if (token.text !== token.href) plain += ` (${token.href})`
        return undefined
      }
      case 'br':
        plain += '\n'
        return undefined
      case 'checkbox':
        return undefined
    }
    plain += token.type === 'escape' || token.type === 'codespan' ? token.text : token.raw
    return undefined
  }
  for (const token of tokens) write(token as MarkedToken, false)
  return written + escaped(plain)
}

function webAddress(href: string): string | undefined {
  return webUrl(href)?.replaceAll(
    /[\s"'()<>[\\\]`|]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  )
}
