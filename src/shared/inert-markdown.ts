/**
 * Untrusted text as Markdown that any viewer can open safely: no raw HTML, no image, no link but to the web or mail,
 * and no open fence that swallows what follows.
 *
 * A block that cannot hold any of these stays as it was written. Viewers disagree about odd Markdown, so the others are
 * not patched in place, but written afresh in forms that all viewers read alike, with everything else escaped.
 */
import { webUrl } from './links'
import { type MarkdownNode, parseMarkdown } from './markdown-tree'
import { printable, printableLine } from './printable'

/** Longer text is kept as it was written, in a code block. */
const maxCharacters = 100_000

/** Every construct that is unsafe, or that can reach past the end of its block, has one of these. */
const risky = /[<[]|```|~~~|ftp:|xmpp:/i

export function inertMarkdown(untrusted: string): string {
  const text = printable(untrusted).trimEnd()
  if (!risky.test(text)) return text
  if (text.length > maxCharacters) return fenced(text)
  return parseMarkdown(text)
    .blocks.map(({ node, source }) => (risky.test(source) || node.type === 'code' ? block(node) : source.trimEnd()))
    .filter(Boolean)
    .join('\n\n')
}

/** Text that is not Markdown. It reads as typed both in the file and in a viewer, so it is never escaped. */
export function plainText(untrusted: string): string {
  const text = printable(untrusted)
  const isProse = (line: string) =>
    /^[\p{L}\p{N}"']/u.test(line) && !/[^\S ]|  | $|\$.*\$/.test(line) && lineOfText(escaped(line)) === line
  return text.trim() && (text.split('\n\n').every(isProse) ? text : fenced(text, 'text'))
}

export function fenced(untrusted: string, language = ''): string {
  const text = printable(untrusted).replace(/\n$/, '')
  const fence = backticksAround(text, 3)
  return `${fence}${/^[\w+#.-]*/.exec(language)?.[0]}\n${text}\n${fence}`
}

export function codeSpan(untrusted: string): string {
  const text = printable(untrusted).replaceAll('\n', ' ')
  const fence = backticksAround(text, 1)
  const gap = /`|^ | $/.test(text) ? ' ' : ''
  return text.trim() && fence + gap + text + gap + fence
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
  return text.replaceAll(/[\\`*[\]<|~]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\.|&(?=#?\w+;)|!$/gi, '\\$&')
}

function blocks(nodes: MarkdownNode[]): string {
  let written = ''
  let previous: MarkdownNode | undefined
  for (const node of nodes) {
    const text = block(node)
    if (!text) continue
    // Only some blocks can follow a paragraph without a blank line.
    const close = previous?.tight && /^(?:```|(?:[-+*]|1[.)]) \S)/.test(text) && node.type !== 'paragraph'
    written += (previous ? (close ? '\n' : '\n\n') : '') + text
    previous = node
  }
  return written
}

function block(node: MarkdownNode): string {
  const { children, mark, text } = node
  switch (node.type) {
    case 'hr':
      return '___'
    case 'code':
      return fenced(`${text}\n`, node.language)
    case 'typed':
      return fenced(text.trimEnd())
    case 'heading':
      return `${mark} ${inline(children).replaceAll('\n', ' ').replace(/#$/, '\\#')}`
    case 'blockquote':
      return quoted(blocks(children))
    case 'bullet_list':
    case 'ordered_list':
      return list(node)
    case 'table':
      return table(children.flatMap((part) => part.children))
    default:
      return inline(children)
        .split('\n')
        .map((line) => lineOfText(line.trim()))
        .filter(Boolean)
        .join('\n')
  }
}

/** No line may read as the start of another kind of block. */
function lineOfText(line: string): string {
  return line.replace(/^(?=[#>+=:-]|~~~|\*+(?:\s|$))/, '\\').replace(/^\d+(?=[.)](?:\s|$))/, '$&\\')
}

function list({ children: items, start, mark }: MarkdownNode): string {
  const loose = items.some(({ children }) => children.some(({ tight }) => tight === false))
  return items
    .map(({ children, checked }, index) => {
      const marker = `${start === undefined ? '' : (start + index) % 1e9}${mark} `
      const body = blocks(children)
      // A box in front of a fence would turn it into text.
      const box = checked !== undefined && children[0] && block(children[0]) ? `[${checked ? 'x' : ' '}] ` : ''
      return marker + box + body.replaceAll('\n', `\n${' '.repeat(marker.length)}`)
    })
    .join(loose ? '\n\n' : '\n')
}

function table(rows: MarkdownNode[]): string {
  const [header = [], ...body] = rows.map((row) =>
    row.children.map((cell) => inline(cell.children, true).replaceAll('\n', ' ')),
  )
  const rule = rows[0]?.children.map(({ align }) =>
    align ? { left: ':--', center: ':-:', right: '--:' }[align] : '---',
  )
  return [header, rule ?? [], ...body].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

function inline(nodes: MarkdownNode[], inCell = false): string {
  let written = ''
  // Text is escaped in whole runs, since an address may span several nodes.
  let plain = ''
  let afterCode = false
  const markup = (text: string): void => {
    // Two code spans that touch would read as one with a longer fence.
    written += escaped(printable(plain)) + (afterCode && plain === '' && text.startsWith('`') ? ' ' : '') + text
    afterCode = text.endsWith('`')
    plain = ''
  }
  const write = (node: MarkdownNode, inLink: boolean): void => {
    const { type, text, mark, href = '' } = node
    const content = (linked: boolean) => {
      plain += text
      for (const child of node.children) write(child, linked)
    }
    if (type === 'break') plain += '\n'
    else if (type === 'strong' || type === 'em' || type === 's') {
      markup(mark)
      content(inLink)
      markup(mark)
    } else if (type === 'link' || type === 'image') {
      const address = inLink ? undefined : webAddress(href)
      const unlabelled = node.bare ? node.children[0]?.text === href : !text && node.children.length === 0
      if (address && unlabelled) return markup(`<${address}>`)
      if (address) markup('[')
      content(inLink || address !== undefined)
      if (address) markup(`](${address})`)
      else if (!node.bare) plain += ` (${href})`
    } else {
      // Viewers differ on where a cell or a link's label ends, if code in it holds such a character.
      const disputed = (inCell && text.includes('|')) || (inLink && /[[\]`\\]/.test(text))
      if (type === 'code_inline' && text.trim() && !disputed) markup(codeSpan(text))
      else plain += text
    }
  }
  for (const node of nodes) write(node, false)
  markup('')
  return written
}

function webAddress(href: string): string | undefined {
  return webUrl(href)?.replaceAll(
    /[\s"'()<>[\\\]`|]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  )
}
