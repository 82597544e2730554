/** What a turn's calls tell of who changed the project's files. */
import type { Row, ToolRow } from '../../../shared/rows'

export interface TurnWork {
  /** The files that its edits named. */
  edited: string[]
  /** When calls ran that may have written to any file. Absent for an agent that is not known to report all its calls. */
  busy?: [from: number, until: number][]
}

export function workIn(rows: readonly Row[], areAllReported: boolean): TurnWork {
  const calls = rows.filter((row) => row.type === 'tool_call')
  const busy = calls
    .filter(({ kind }) => kind !== 'read' && kind !== 'search' && kind !== 'fetch')
    .map(({ startedAt = 0, endedAt = Infinity }): [number, number] => [startedAt, endedAt])
  return { edited: calls.flatMap(editedBy), busy: areAllReported ? busy : undefined }
}

function editedBy({ status, kind, diffs, paths }: ToolRow): string[] {
  if (status !== 'completed') return []
  const writes = kind === 'edit' || kind === 'delete' || kind === 'move'
  return diffs?.map(({ path }) => path) ?? ((writes && paths) || [])
}
