/**
 * Every match in the session in view. They are counted in the rows that are loaded, so the count keeps up with new turns.
 * The host's search only says which other rows have to be loaded.
 */
import { useEffect, useEffectEvent, useMemo, useState } from 'react'
import type { Transcript } from '../../shared/fold'
import { subagentDepth } from '../../shared/items'
import type { Problem } from '../../shared/problem'
import { type Row, type RowId, rowId } from '../../shared/rows'
import type { SearchMatch } from '../../shared/search'
import { refOf, type SessionRef, sessionKey } from '../../shared/session'
import { sleep } from '../app/sleep'
import { holds } from '../session/pages'
import { useView } from '../session/view'
import { childOf, hasNestedRows, loadRow, repeats, rowsUnder } from '../transcript/nested-rows'
import { type SubagentLogs, useSubagentLogs } from '../transcript/subagent-logs'
import { type FieldMatches, matcher } from './row-matches'
import { useSearch } from './use-search'

/** Matches in a row that follow one another: its `first` and those after it. */
export interface MatchRun {
  rowId: RowId
  under: RowId[]
  first: number
  count: number
}

export interface Matches {
  /** In transcript order. */
  runs: MatchRun[]
  /** False while there may be more in rows that are not loaded. */
  complete: boolean
  problem?: Problem
}

/** The first letters of a word match nearly everywhere, so older history is only loaded once typing pauses. */
const pauseMs = 250

export function useMatches(session: SessionRef, text: string, toolOutput: boolean): Matches {
  const transcript = useView((view) => view.transcript)
  const logs = useSubagentLogs()
  const matchesIn = useMemo(() => (text ? matcher(text, toolOutput) : undefined), [text, toolOutput])
  const runs = useMemo(
    () => (matchesIn ? runsOf(session, transcript, logs, matchesIn) : []),
    [session, transcript, logs, matchesIn],
  )

  // A subagent that ends has left rows that never passed through the view.
  const subagents = transcript.active.rows.filter((row) => hasNestedRows(row) && 'endedAt' in row).length
  const search = useSearch({ text, toolOutput, session: refOf(session) }, String(subagents))
  const query = `${toolOutput} ${text}`
  const [loadedFor, setLoadedFor] = useState<string>()
  const load = useEffectEvent((signal: AbortSignal) =>
    loadHits(
      session,
      search.results.flatMap(({ matches }) => matches),
      signal,
    ),
  )
  useEffect(() => {
    const loading = new AbortController()
    if (search.done) void load(loading.signal).then(() => loading.signal.aborted || setLoadedFor(query))
    return () => loading.abort()
  }, [search.done, query])
  return { runs, complete: loadedFor === query, problem: search.problem }
}

/** The newest comes first, since that is where the reader starts. */
async function loadHits(session: SessionRef, hits: SearchMatch[], signal: AbortSignal): Promise<void> {
  const newest = hits.at(-1)
  if (newest?.rowId) await loadRow(session, newest.rowId, newest.under, signal)
  const { transcript } = useView.getState()
  const missing = hits.slice(0, -1).filter(({ rowId: id, under }) => id && (under?.length || !holds(transcript, id)))
  if (missing.length > 0) await sleep(pauseMs)
  for (const { rowId: id, under } of missing) if (id && !signal.aborted) await loadRow(session, id, under, signal)
}

function runsOf(
  session: SessionRef,
  own: Transcript,
  logs: SubagentLogs,
  matchesIn: (row: Row) => FieldMatches[],
): MatchRun[] {
  const runs: MatchRun[] = []
  function add(transcript: Transcript, parent: string | undefined, under: RowId[]): void {
    for (const row of rowsUnder(transcript, parent)) {
      const call = row.type === 'tool_call' && hasNestedRows(row) && under.length < subagentDepth ? row : undefined
      const child = call && rowsUnder(transcript, call.id).length === 0 ? childOf(session, call) : undefined
      const log = child && logs.get(sessionKey(child))?.transcript
      const nested = log ? rowsUnder(log) : call && rowsUnder(transcript, call.id)
      let first = 0
      for (const { field, count } of matchesIn(row)) {
        if (!(call && nested && repeats(call, field, nested))) runs.push({ rowId: rowId(row), under, first, count })
        first += count
      }
      if (call) add(log ?? transcript, log ? undefined : call.id, [...under, rowId(row)])
    }
  }
  add(own, undefined, [])
  return runs
}
