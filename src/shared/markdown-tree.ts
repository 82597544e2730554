/**
 * Markdown as a tree, for the screen and for export. Its cost is bounded by the text's length: the parser is linear,
 * and a text that nests too deep or makes too many elements is one `typed` node, to be shown as it was written.
 */
import markdownIt, { type Env, type Token } from 'markdown-it'
import cjkFriendly from 'markdown-it-cjk-friendly'

type Container = 'paragraph' | 'heading' | 'blockquote' | 'bullet_list' | 'ordered_list' | 'list_item'
type TablePart = 'table' | 'thead' | 'tbody' | 'tr' | 'th' | 'td'
type Span = 'strong' | 'em' | 's' | 'link'
/** HTML is `typed` too, or within a line, `text`. */
type Leaf = 'code' | 'typed' | 'hr' | 'text' | 'code_inline' | 'break' | 'image'

export interface MarkdownNode {
  type: Container | TablePart | Span | Leaf
  children: MarkdownNode[]
  /** A leaf's content. */
  text: string
  /** What it was marked with, such as `__`, `##` or `-`. */
  mark: string
  href?: string
  /** A link that is its own label. */
  bare?: boolean
  language?: string
  start?: number
  checked?: boolean
  align?: 'left' | 'center' | 'right'
  /** A paragraph in a list that has no blank lines. */
  tight?: boolean
}

export interface MarkdownBlock {
  node: MarkdownNode
  /** Its lines, up to the next block. Together they are the whole text. */
  source: string
  /** Roughly what it costs to draw, in elements. */
  weight: number
}

export interface MarkdownTree {
  blocks: MarkdownBlock[]
  /** A link definition changes how blocks before and after it read. */
  definesLinks: boolean
}

const maxDepth = 40
export const maxWeight = 12_000

class TooComplex extends Error {}

const parser = markdownIt({ html: true, linkify: true }).use(cjkFriendly)
// Addresses stay as written. Whoever shows a link decides whether it leads anywhere.
parser.validateLink = () => true
parser.normalizeLink = parser.normalizeLinkText = (address) => address
parser.linkify.add('//', null).add('www.', {
  validate: (text, position) =>
    /^[\w-]+\.[\w./?=&%#~+-]*[\w/]/.exec(text.slice(position, position + 2000))?.[0].length ?? 0,
  normalize: (match) => void (match.url = `http://${match.url}`),
})
// The parser would drop what nests too deep, and a short table can stand for 100,000 empty cells.
parser.block.State = class extends parser.block.State {
  override push(...token: Parameters<InstanceType<typeof parser.block.State>['push']>): Token {
    if (this.level > maxDepth || this.tokens.length > 3 * maxWeight) throw new TooComplex()
    return super.push(...token)
  }
}

/** Lines end in `\n` alone. */
export function parseMarkdown(text: string): MarkdownTree {
  const environment: Env = {}
  try {
    const blocks = blocksOf(text, parser.parse(text, environment))
    if (weightOf(blocks) <= maxWeight) return { blocks, definesLinks: environment.references !== undefined }
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
  }
  return { blocks: [asTyped(text, Infinity)], definesLinks: false }
}

export function asTyped(source: string, weight = 1): MarkdownBlock {
  return { node: { type: 'typed', text: source, mark: '', children: [] }, source, weight }
}

export function weightOf(blocks: readonly MarkdownBlock[]): number {
  return blocks.reduce((sum, { weight }) => sum + weight, 0)
}

function blocksOf(text: string, tokens: Token[]): MarkdownBlock[] {
  const nodes = nest(tokens, 0)
  if (nodes.length === 0) return text ? [asTyped(text)] : []
  const lines = text.split(/(?<=\n)/)
  const starts = tokens.filter(({ level, nesting }) => level === 0 && nesting >= 0).map(({ map }) => map?.[0])
  return nodes.map((node, index) => ({
    node,
    source: lines.slice(index === 0 ? 0 : starts[index], starts[index + 1]).join(''),
    weight: weigh(node),
  }))
}

function weigh({ type, children, href }: MarkdownNode): number {
  const own = type === 'code' ? 20 : href === undefined ? Number(type !== 'text') : 3
  return children.reduce((sum, child) => sum + weigh(child), own)
}

function nest(tokens: Token[], depth: number): MarkdownNode[] {
  const nodes: MarkdownNode[] = []
  const open: MarkdownNode[] = []
  for (const token of tokens) {
    if (depth + open.length > 2 * maxDepth) throw new TooComplex()
    const parent = open.at(-1)
    if (token.nesting < 0) open.pop()
    else if (token.type === 'inline' && parent) {
      parent.children = nest(token.children ?? [], depth + open.length)
      takeCheckbox(open.at(-2), token.content)
    } else if (token.type !== 'text' || token.content) {
      const node = nodeOf(token)
      ;(parent?.children ?? nodes).push(node)
      if (token.nesting > 0) open.push(node)
    }
  }
  return nodes
}

function takeCheckbox(item: MarkdownNode | undefined, source: string): void {
  const [paragraph, ...others] = item?.type === 'list_item' ? item.children.slice(0, 2) : []
  const first = paragraph?.type === 'paragraph' && others.length === 0 ? paragraph.children[0] : undefined
  if (!item || first?.type !== 'text' || !/^\[[ x]\] /i.test(source)) return
  item.checked = source[1] !== ' '
  first.text = first.text.slice(4)
}

function nodeOf(token: Token): MarkdownNode {
  const node = { text: token.content, mark: token.markup, children: [] }
  const attribute = (name: string) => String(token.attrGet(name) ?? '')
  switch (token.type) {
    case 'fence':
    case 'code_block':
      return { ...node, type: 'code', text: token.content.replace(/\n$/, ''), language: token.info.trim() }
    case 'html_block':
      return { ...node, type: 'typed' }
    case 'html_inline':
      return { ...node, type: 'text' }
    case 'softbreak':
    case 'hardbreak':
      return { ...node, type: 'break' }
    case 'paragraph_open':
      return { ...node, type: 'paragraph', tight: token.hidden }
    case 'heading_open':
      return { ...node, type: 'heading', mark: '#'.repeat(Number(token.tag.slice(1))) }
    case 'ordered_list_open':
      return { ...node, type: 'ordered_list', start: Number(attribute('start') || 1) }
    case 'link_open':
      return { ...node, type: 'link', href: attribute('href'), bare: token.info === 'auto' }
    case 'image':
      return { ...node, type: 'image', href: attribute('src') }
    case 'th_open':
    case 'td_open': {
      const align = (['left', 'center', 'right'] as const).find((side) => attribute('style').endsWith(side))
      return { ...node, type: token.type === 'th_open' ? 'th' : 'td', align }
    }
    default:
      return { ...node, type: token.type.replace(/_open$/, '') as MarkdownNode['type'] }
  }
}
