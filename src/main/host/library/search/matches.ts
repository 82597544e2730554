/** The plain scan that defines what a search finds. The cache and ripgrep only choose what it is run on. */
import { type Row, type RowId, rowId } from '../../../../shared/rows'
import type { SearchMatch, Snippet } from '../../../../shared/search'
import { visibleTexts } from '../../../../shared/visible-text'
import type { Query } from './query'

const contextCharacters = { before: 40, after: 120 }

/** A match far from its log's end takes long to check, so only the newest results quote more than their last. */
export const quotes = { newest: 50, each: 3, older: 1 }

export type Place = Omit<SearchMatch, keyof Snippet> & { source: Row['type'] }

export function firstMatch(texts: readonly string[], pattern: RegExp): Snippet | undefined {
  const text = texts.find((candidate) => pattern.test(candidate))
  return text === undefined ? undefined : snippetOf(text, pattern)
}

function snippetOf(text: string, pattern: RegExp): Snippet | undefined {
  const found = pattern.exec(text)
  if (!found) return undefined
  const end = found.index + found[0].length
  const from = Math.max(0, found.index - contextCharacters.before)
  const to = end + contextCharacters.after
  return {
    before: (from > 0 ? '…' : '') + fromWordStart(flattened(text.slice(from, found.index)), from > 0),
    match: found[0],
    after: flattened(text.slice(end, to)).trimEnd() + (to < text.length ? '…' : ''),
  }
}

/** Leaves out the rest of a word that was cut, unless words are not spaced. */
function fromWordStart(text: string, cut: boolean): string {
  return (cut ? text.replace(/^[!-~]{1,16} /, '') : text).trimStart()
}

/** Also drops half of a character that the cut has split. */
function flattened(text: string): string {
  const line = text.replaceAll(/\s{2,}|[^\S ]/g, ' ')
  return line.isWellFormed() ? line : line.replaceAll(/\p{Surrogate}/gu, '')
}

/** Tells where a row is within these rows. */
export function placer(rows: readonly Row[]): (row: Row) => Place {
  const parents = new Map(rows.filter(({ type }) => type === 'tool_call').map(({ id, parent }) => [id, parent]))
  return (row) => {
    const under: RowId[] = []
    for (let id = row.parent; id !== undefined && under.length <= parents.size; id = parents.get(id)) {
      under.unshift(rowId({ type: 'tool_call', id }))
    }
    return { rowId: rowId(row), source: row.type, ...(under.length > 0 && { under }) }
  }
}

export function titleMatches(title: string | undefined, query: Query): SearchMatch[] {
  const snippet = title && snippetOf(title, query.literal)
  return snippet ? [{ source: 'title', ...snippet }] : []
}

/** The first match in each of the last rows that have one, in transcript order. */
export function lastMatches(rows: readonly Row[], query: Query, wanted: number): SearchMatch[] {
  const place = placer(rows)
  const matches: SearchMatch[] = []
  for (const row of rows.toReversed()) {
    const snippet = firstMatch(visibleTexts(row, query.toolOutput), query.patternFor(row.type))
    if (snippet && matches.push({ ...place(row), ...snippet }) === wanted) break
  }
  return matches.reverse()
}
