import { useMemo } from 'react'
import type { Segment } from '../../shared/fold'
import { loggedRowId, type RowId, rowId } from '../../shared/rows'
import { useView } from '../session/view'
import { useFacts, useNeed } from './facts'

const compacted = new WeakMap<Segment, boolean>()
const none: ReadonlySet<RowId> = new Set()

/**
 * The rows of the session in view that the model no longer sees.
 * A row is forgotten by a compaction that comes after it, so the log is read only once one is among the loaded rows.
 */
export function useForgotten(): ReadonlySet<RowId> {
  const needed = useView(({ transcript }) => hasCompaction(transcript.settled) || hasCompaction(transcript.active))
  useNeed(needed ? 'forgotten' : undefined)
  const forgotten = useFacts((facts) => facts.forgotten)
  const settled = useView(({ transcript }) => forgotten && transcript.settled)
  const lastPrompt = useView(({ transcript }) => forgotten && transcript.active.rows[0])
  return useMemo(() => {
    if (!forgotten?.length || !settled) return none
    const rows = new Set(forgotten)
    for (const row of [...settled.rows, lastPrompt]) if (row && rows.has(loggedRowId(row))) rows.add(rowId(row))
    return rows
  }, [forgotten, settled, lastPrompt])
}

function hasCompaction(segment: Segment): boolean {
  const found = compacted.get(segment) ?? segment.rows.some((row) => row.type === 'compaction')
  compacted.set(segment, found)
  return found
}
