/** A subagent's rows are in its parent's transcript if they streamed in, and otherwise in a log of its own. */
import { emptyTranscript, findRow, rowsOf, type Transcript } from '../../shared/fold'
import type { Row, RowId, ToolRow } from '../../shared/rows'
import { refOf, type SessionRef, sessionKey } from '../../shared/session'
import { holds } from '../session/pages'
import { loadOlder, useView } from '../session/view'
import type { Field } from '../ui/sought'
import { readSubagent, useSubagentLogs } from './subagent-logs'

export function hasNestedRows(row: Row): boolean {
  return row.type === 'tool_call' && (row.kind === 'subagent' || row.childSessionId !== undefined)
}

export function childOf(
  parent: SessionRef,
  { childSessionId }: Pick<ToolRow, 'childSessionId'>,
): SessionRef | undefined {
  return childSessionId ? { ...refOf(parent), sessionId: childSessionId } : undefined
}

const grouped = new WeakMap<Transcript, Map<string | undefined, Row[]>>()
const none: Row[] = []

/** The rows under a call, or without one, the session's own. */
export function rowsUnder(transcript: Transcript, call?: string): Row[] {
  const groups = grouped.get(transcript) ?? Map.groupBy(rowsOf(transcript), ({ parent }) => parent)
  grouped.set(transcript, groups)
  return groups.get(call) ?? none
}

/** Whether a call's text only repeats its subagent's first prompt or last message. */
export function repeats(call: ToolRow, field: Field, nested: readonly Row[]): boolean {
  if (field === 'prose') return nested.some((row) => row.type === 'user')
  return field === 'output' && call.status !== 'failed' && nested.some(({ type }) => type === 'message')
}

/** Loads a row of the session in view, and the calls that it is nested under. */
export async function loadRow(
  session: SessionRef,
  id: RowId,
  under: readonly RowId[] = [],
  signal?: AbortSignal,
): Promise<void> {
  const [top, ...nested] = [...under, id]
  if (!holds(useView.getState().transcript, top)) await loadOlder((stretch) => signal?.aborted || holds(stretch, top))
  let transcript = useView.getState().transcript
  let parent = top
  for (const next of nested) {
    const call = findRow(transcript, parent)
    if (call?.type !== 'tool_call') return
    const child = rowsUnder(transcript, call.id).length === 0 && childOf(session, call)
    if (child) {
      if (!holds(loadedOf(child), next)) await readSubagent(child, (stretch) => holds(stretch, next))
      transcript = loadedOf(child)
    }
    parent = next
  }
}

function loadedOf(subagent: SessionRef): Transcript {
  return useSubagentLogs.getState().get(sessionKey(subagent))?.transcript ?? emptyTranscript
}
