/** What a turn's calls tell of who changed the project's files. */
import type { Row, ToolRow } from '../../../shared/rows'

type Span = [from: number, until: number]

export interface TurnWork {
  /** The files that its edits named. */
  edited: string[]
  /** When calls ran that may have written to any file. Absent for an agent that is not known to report all its calls. */
  busy?: Span[]
  /** A command is still running. */
  leftRunning?: boolean
}

export function workIn(rows: readonly Row[], areAllReported: boolean): TurnWork {
  const calls = rows.filter((row) => row.type === 'tool_call')
  // A subagent's own calls tell more than the one that started it.
  const parents = new Set(rows.map(({ parent }) => parent))
  const busy = calls.filter((call) => hasRun(call) && !parents.has(call.id)).flatMap((call) => spansOf(call, rows))
  const leftRunning = calls.some(({ kind, status }) => kind === 'execute' && status === 'running')
  return { edited: calls.flatMap(editedBy), busy: areAllReported ? busy : undefined, leftRunning }
}

function hasRun({ status, approval }: ToolRow): boolean {
  return status !== 'rejected' && approval !== 'rejected' && !(approval === 'asked' && status !== 'completed')
}

/** Where in doubt they are too short, which leaves a file of the agent's to be chosen, and takes none of the user's. */
function spansOf(call: ToolRow, rows: readonly Row[]): Span[] {
  const { kind, startedAt = 0, endedAt } = call
  if (kind === 'read' || kind === 'search' || kind === 'fetch') return []
  if (kind === 'execute' || kind === 'subagent') return [[startedAt, endedAt ?? leftBehindAt(call, rows)]]
  // Any other call that takes long is waiting: for the model's text, the user's answer or a subagent.
  return [startedAt, endedAt ?? startedAt].map((at) => [at, at])
}

/** When the model went on without a command that still runs, such as a server. */
function leftBehindAt({ parent, startedAt = 0 }: ToolRow, rows: readonly Row[]): number {
  const isLater = (row: Row) => (row.type === 'message' || row.type === 'thought') && (row.at ?? 0) > startedAt
  return rows.find((row) => row.parent === parent && isLater(row))?.at ?? Infinity
}

function editedBy({ status, kind, diffs, paths }: ToolRow): string[] {
  if (status !== 'completed') return []
  const writes = kind === 'edit' || kind === 'delete' || kind === 'move'
  return diffs?.map(({ path }) => path) ?? ((writes && paths) || [])
}
