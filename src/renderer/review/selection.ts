/** Selected lines of one file, and where the comments on them go among the rows. */
import { findLines, type Texts } from '../../shared/comment-lines'
import type { Comment, CommentedLines, Surroundings } from '../../shared/draft'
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
  around?: Surroundings
  /** Absent while it is being written, when it stays whatever becomes of its lines. */
  quote?: string
}

/** What the rows show of a file as it is after the change. */
export function textsOf(rows: readonly Row[], path: string): Texts {
  const lines = rows.flatMap((row) => (row.type === 'lines' && row.file.path === path && row.new) || [])
  return new Map(lines.flatMap(({ newNumber, text }) => (newNumber === undefined ? [] : [[newNumber, text]])))
}

/** With the numbers that its lines have among these rows. One that they lack is left out, unless it is being written. */
export function foundAmong(rows: readonly Row[], comment: Placed): Placed[] {
  const { path, lines, around, quote } = comment
  const found = around ? findLines(textsOf(rows, path), { lines, around }) : lines
  return found || quote === undefined ? [{ ...comment, lines: found ?? lines }] : []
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
