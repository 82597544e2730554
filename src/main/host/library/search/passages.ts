/** A session's rows, cut down to what search looks at. */
import { isLeftBranch } from '../../../../shared/items'
import { type Row, type RowId, rowId } from '../../../../shared/rows'
import type { SearchMatch, SearchQuery, Snippet } from '../../../../shared/search'
import { visibleTexts } from '../../../../shared/visible-text'

export type Place = Omit<SearchMatch, keyof Snippet> & { source: Row['type'] }

export interface Passage {
  place: Place
  texts: string[]
  /** The files that the row's call has changed. */
  edits?: string[]
}

/** Latest first. */
export function passagesOf(rows: readonly Row[], toolOutput: boolean): Passage[] {
  const parents = new Map(rows.filter(({ type }) => type === 'tool_call').map(({ id, parent }) => [id, parent]))
  const passages: Passage[] = []
  for (const row of rows) {
    const texts = visibleTexts(row, toolOutput)
    if (texts.length === 0) continue
    const place: Place = { rowId: rowId(row), source: row.type }
    for (let id = row.parent, depth = 0; id !== undefined && depth <= parents.size; id = parents.get(id), depth++) {
      ;(place.under ??= [] as RowId[]).unshift(rowId({ type: 'tool_call', id }))
    }
    passages.push({ place, texts, edits: editsOf(row) })
  }
  return passages.reverse()
}

/** As the Changes tab counts them. */
function editsOf(row: Row): string[] | undefined {
  if (row.type !== 'tool_call' || row.status !== 'completed') return undefined
  if (row.diffs?.length) return row.diffs.map(({ path }) => path)
  return row.kind === 'edit' || row.kind === 'delete' || row.kind === 'move' ? row.paths : undefined
}

/** A subagent's prompts are the agent's words. */
export function speakerOf({ source, under = [] }: Place): SearchQuery['from'] {
  return source === 'user' && under.every(isLeftBranch) ? 'user' : 'agent'
}
