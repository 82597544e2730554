/** Chooses which rows show, and collapses each run of reads and searches into one line. */
import { type Row, rowId, type ToolRow } from '../../shared/rows'

export type Entry =
  | { key: string; row: Row; inRun?: boolean }
  /** An open run is followed by its rows. */
  | { key: string; run: ToolRow[] }

export interface EntryOptions {
  /** The subagent call whose rows are wanted, or none for the session's own. */
  parent?: string
  injected: boolean
  opened: ReadonlyMap<string, boolean>
}

export function entriesOf(rows: readonly Row[], { parent, injected, opened }: EntryOptions): Entry[] {
  const entries: Entry[] = []
  let run: ToolRow[] = []
  function endRun() {
    const key = run[0] && run.length > 1 ? `run:${run[0].id}` : undefined
    if (key) entries.push({ key, run })
    if (!key || opened.get(key)) for (const row of run) entries.push({ key: rowId(row), row, inRun: key !== undefined })
    run = []
  }
  for (const row of rows) {
    if (row.parent !== parent || !shows(row, injected)) continue
    if (isLookup(row)) run.push(row)
    else {
      endRun()
      entries.push({ key: rowId(row), row })
    }
  }
  endRun()
  return entries
}

export function lastRowOf(entry: Entry | undefined): Row | undefined {
  return entry && ('run' in entry ? entry.run.at(-1) : entry.row)
}

/** The key of the run that holds a row, if one does. */
export function runHolding(entries: readonly Entry[], id: string): string | undefined {
  return entries.find((entry) => 'run' in entry && entry.run.some((row) => rowId(row) === id))?.key
}

function shows(row: Row, injected: boolean): boolean {
  switch (row.type) {
    case 'message':
    case 'thought':
      return /\S/.test(row.text)
    case 'turn_result':
      return row.stopReason !== 'completed'
    case 'injected':
      return injected
    default:
      return true
  }
}

/** A lookup that went wrong keeps a line of its own. */
function isLookup(row: Row): row is ToolRow {
  return (
    row.type === 'tool_call' &&
    (row.kind === 'read' || row.kind === 'search') &&
    row.status !== 'failed' &&
    row.status !== 'rejected'
  )
}
