/** Selected lines of one file, and where the comments on them go among the rows. */
import type { Comment, CommentedLines } from '../../shared/draft'
import type { Layout } from './options'
import { type Line, type Row, rowOf, type Side } from './rows'

/** The keys of two rows. The keyboard's cursor is `head`, and may be on a file's header. */
export interface Selection {
  anchor: string
  head: string
  side: Side
}

/** Indexes of rows. */
export interface Selected {
  first: number
  last: number
  head: number
  side: Side
}

/** Undefined once its rows have gone. */
export function locate(rows: readonly Row[], selection: Selection | undefined, layout: Layout): Selected | undefined {
  if (!selection) return undefined
  const [anchor = -1, head = -1] = [selection.anchor, selection.head].map((key) =>
    rows.findIndex((row) => row.key === key),
  )
  if (anchor < 0 || head < 0) return undefined
  return {
    first: Math.min(anchor, head),
    last: Math.max(anchor, head),
    head,
    side: layout === 'split' ? selection.side : 'new',
  }
}

export function linesIn(rows: readonly Row[], { first, last, side }: Selected): Line[] {
  return rows.slice(first, last + 1).flatMap((row) => (row.type === 'lines' && row[side]) || [])
}

const signs = { same: ' ', added: '+', removed: '-' }

/** Lines go by their numbers in the file as it is now, unless they are taken from the old side alone. */
export function quoted(path: string, lines: readonly Line[], from: Side): Omit<Comment, 'id' | 'text'> | undefined {
  const isOld =
    lines.some(({ kind }) => kind === 'removed') && (from === 'old' || lines.every(({ kind }) => kind === 'removed'))
  const side = isOld ? 'old' : 'new'
  const numbers = lines.flatMap((line) => numberOf(line, side) ?? [])
  const [first, last] = [numbers[0], numbers.at(-1)]
  if (first === undefined || last === undefined) return undefined
  const quote = lines.map(({ kind, text }) => signs[kind] + text.replace(/\r$/, '')).join('\n')
  return { lines: { path, side, from: first, to: last }, quote: quote.toWellFormed() }
}

function numberOf(line: Line | undefined, side: Side): number | undefined {
  return side === 'old' ? line?.oldNumber : line?.newNumber
}

export interface Placed {
  id: string
  /** From the repository's root. */
  path: string
  lines: CommentedLines
  /** Absent while it is being written, when it stays whatever becomes of its lines. */
  quote?: string
}

/** Where a comment's lines are among `rows`, if a change elsewhere has moved them since `earlier`. */
export function movedLines(earlier: Row[], rows: Row[], comment: Placed): CommentedLines | undefined {
  const { path, lines } = comment
  if (lines.side === 'old' || withComments(earlier, [comment]) === earlier) return undefined
  const lineOf = (row: Row | undefined) => (row?.type === 'lines' && row.file.path === path ? row.new : undefined)
  const [from, to] = [lines.from, lines.to].map((number) => {
    const before = earlier.find((row) => lineOf(row)?.newNumber === number)
    const line = lineOf(rows.find(({ key }) => key === before?.key))
    return line?.text === lineOf(before)?.text ? line?.newNumber : undefined
  })
  return from && to && (from !== lines.from || to !== lines.to) ? { ...lines, from, to } : undefined
}

/** A comment whose lines now say something else is left to the composer, since it would stand under the wrong code. */
export function withComments(rows: Row[], comments: readonly Placed[]): Row[] {
  const under = new Map<Row, Row[]>()
  for (const { id, path, lines, quote } of comments) {
    const lineAt = (row: Row, number: number) =>
      row.type === 'lines' ? [row.old, row.new].find((line) => numberOf(line, lines.side) === number) : undefined
    const own = rows.filter((row) => row.file.path === path)
    const first = own.flatMap((row) => lineAt(row, lines.from) ?? [])[0]
    const last = own.find((row) => lineAt(row, lines.to))
    const row = quote === undefined ? (last ?? own[0]) : first && quote.includes(first.text.trim().slice(0, 80)) && last
    if (row) under.set(row, [...(under.get(row) ?? []), rowOf(row.file, id, { type: 'comment', id })])
  }
  return under.size === 0 ? rows : rows.flatMap((row) => [row, ...(under.get(row) ?? [])])
}
