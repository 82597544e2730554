/**
 * Where a fact from the log is in the transcript. While a session is attached its later turns come from the agent,
 * whose prompts and compactions may have other ids than the log gives them. Replies have the same id in both.
 */
import { findRow, rowsOf, type Transcript } from '../../shared/fold'
import type { Fold, ModelCall } from '../../shared/inspector/facts'
import { type RowId, rowId } from '../../shared/rows'

/** The prompt that led to a call. */
export function turnOf({ prompt, row }: ModelCall, transcript: Transcript): RowId | undefined {
  if (!row || (prompt && findRow(transcript, prompt))) return prompt
  const rows = rowsOf(transcript)
  const reply = rows.findIndex((candidate) => rowId(candidate) === row)
  const loaded = rows.slice(0, reply + 1).findLast(({ type, parent }) => type === 'user' && parent === undefined)
  return loaded ? rowId(loaded) : (prompt ?? row)
}

/** A fold's marker. The loaded rows end where the log does, so under another id it is found by counting from the end. */
export function markerOf(fold: Fold, folds: readonly Fold[], transcript: Transcript): RowId {
  const own = rowId({ type: 'compaction', id: fold.id })
  if (fold.number === undefined || findRow(transcript, own)) return own
  const later = folds.filter(({ number = 0 }) => number > (fold.number ?? 0)).length
  const markers = rowsOf(transcript).filter(
    (row) => row.type === 'compaction' && row.status === 'completed' && row.parent === undefined,
  )
  const marker = markers.at(-1 - later)
  return marker ? rowId(marker) : own
}
