/**
 * The prompts and edits of a stretch of a session, small enough to hold for all of it.
 *
 * Stretches are digested apart and joined by id, as pages are folded, so a call and its result may lie in different
 * ones. The window digests the rows that it has loaded, and a background pass digests the log before them.
 */
import { lineDiff } from '../diff-lines'
import { type Cursor, type FileDiff, textOf, type ToolStatus } from '../items'
import { oneLine } from '../printable'
import { known, type Row, type RowId, rowId, type ToolRow, type UserRow } from '../rows'

export interface Prompt {
  type: 'user'
  id: string
  text: string
  at?: number
}

export interface FileEdit {
  path: string
  added: number
  removed: number
  effect: 'created' | 'deleted' | 'edited'
}

/** A page of a session's log, from which a call's diffs can be read again. */
interface PageRef {
  sessionId: string
  before: Cursor
}

/** A call that changed files or started a subagent, or a result whose call is in an earlier stretch. */
export interface Step {
  type: 'tool_call'
  id: string
  status?: ToolStatus
  at?: number
  parent?: string
  childSessionId?: string
  /** One for each of the call's diffs. */
  edits?: FileEdit[]
  /** The files that an editing call names, for when it has no diffs. */
  paths?: string[]
  /** Where the diffs are. Absent for a row that the window has loaded. */
  page?: PageRef
}

export type Digest = (Prompt | Step)[]

export function digestRows(rows: readonly Row[], page?: PageRef): Digest {
  return rows.flatMap((row): Digest => {
    if (row.type === 'user') return row.parent === undefined ? [promptOf(row)] : []
    return row.type === 'tool_call' ? stepOf(row, page) : []
  })
}

/** Oldest first. */
export function joinDigests(stretches: Digest[]): Digest {
  const joined = new Map<RowId, Prompt | Step>()
  for (const entry of stretches.flat()) {
    const earlier = joined.get(rowId(entry))
    const merged = { ...earlier, ...entry, ...known({ at: earlier?.at }) }
    if (merged.type === 'tool_call' && 'edits' in entry) merged.page = entry.page
    joined.set(rowId(entry), merged)
  }
  return [...joined.values()]
}

export function promptsOf(digest: Digest): Prompt[] {
  return digest.filter((entry) => entry.type === 'user')
}

function promptOf({ id, blocks, at }: UserRow): Prompt {
  const names = blocks.flatMap((block) => (block.type === 'text' ? [] : (block.name ?? [])))
  return known({ type: 'user', id, text: oneLine(textOf(blocks).trim() || names.join(', ')), at })
}

function stepOf(row: ToolRow, page?: PageRef): Step[] {
  const { id, status, at, parent, childSessionId, kind, diffs = [] } = row
  const step: Step = known({ type: 'tool_call', id, status, at, parent, childSessionId })
  if (diffs.length > 0) return [{ ...step, edits: diffs.map(editOf), page }]
  if (kind === 'edit' || kind === 'delete' || kind === 'move') return [known({ ...step, paths: row.paths })]
  return kind === undefined || kind === 'subagent' || childSessionId ? [step] : []
}

function editOf(diff: FileDiff): FileEdit {
  const { added, removed } = lineDiff(diff)
  const effect = diff.oldText === null ? 'created' : diff.newText === null ? 'deleted' : 'edited'
  return { path: diff.path, added, removed, effect }
}
