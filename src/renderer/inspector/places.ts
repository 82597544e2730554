/** Where a fact from the log is in the transcript. */
import { rowsOf, type Transcript } from '../../shared/fold'
import type { CompactionFacts, ModelCall } from '../../shared/inspector/facts'
import { loggedRowId, type RowId, rowId } from '../../shared/rows'

/** The prompt that led to a call. */
export function turnOf({ prompt, row }: ModelCall, transcript: Transcript): RowId | undefined {
  return prompt ? shownId(prompt, transcript) : row
}

export function markerOf(compaction: CompactionFacts, transcript: Transcript): RowId {
  return shownId(rowId({ type: 'compaction', id: compaction.id }), transcript)
}

function shownId(logged: RowId, transcript: Transcript): RowId {
  const row = rowsOf(transcript).find((candidate) => loggedRowId(candidate) === logged)
  return row ? rowId(row) : logged
}
