import { useMemo } from 'react'
import type { Segment } from '../../shared/fold'
import { isReply } from '../../shared/inspector/facts'
import { type Row, type RowId, rowId } from '../../shared/rows'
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
  const activeIds = useView(({ transcript }) => forgotten && transcript.active.positions)
  const lastFirstReply = useMemo(() => activeIds && [...activeIds.keys()].find(isReply), [activeIds])
  const lastPrompt = activeIds?.keys().next().value
  return useMemo(() => {
    if (!forgotten?.rows.length || !settled) return none
    const rows = new Set(forgotten.rows)
    const replies = new Set(forgotten.replies)
    // A prompt sent from here has an id that the log does not know, so it goes by its first reply.
    let prompt: RowId | undefined
    for (const id of [...settled.rows.filter(isTopLevel).map(rowId), lastPrompt, lastFirstReply]) {
      if (id?.startsWith('user:')) prompt = id
      else if (id && prompt && replies.has(id)) rows.add(prompt)
    }
    return rows
  }, [forgotten, settled, lastPrompt, lastFirstReply])
}

function hasCompaction(segment: Segment): boolean {
  const found = compacted.get(segment) ?? segment.rows.some((row) => row.type === 'compaction')
  compacted.set(segment, found)
  return found
}

function isTopLevel(row: Row): boolean {
  return row.parent === undefined
}
