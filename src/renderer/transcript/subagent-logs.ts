/**
 * What has been read of the subagents' own logs. It lives outside the rows, so that a subagent which scrolls back into view
 * has its height at once, and so that find can count in it.
 */
import { create } from 'zustand'
import { emptyTranscript, findRow, join, rowsOf } from '../../shared/fold'
import type { Cursor } from '../../shared/items'
import { type Problem, settle } from '../../shared/problem'
import { rowId } from '../../shared/rows'
import { type SessionKey, type SessionRef, sessionKey } from '../../shared/session'
import { type Enough, readBack, type Stretch } from '../session/pages'

export interface SubagentLog extends Stretch {
  end?: Cursor
  problem?: Problem
}

export type SubagentLogs = ReadonlyMap<SessionKey, SubagentLog>

export const useSubagentLogs = create<SubagentLogs>(() => new Map())

/** Nested rows are not virtualised, so they are read and shown this many at a time. */
export const rowsAtOnce = 100

const reading = new Map<SessionKey, Promise<void>>()

/** Reads what the log has gained, and then as far back as it takes. */
export async function readSubagent(session: SessionRef, enough: Enough = () => true): Promise<void> {
  const key = sessionKey(session)
  const read = async () => {
    const earlier = useSubagentLogs.getState().get(key)
    const outcome = await settle(async () => withOlder(session, await withNewer(session, earlier), enough))
    const log = 'value' in outcome ? outcome.value : { transcript: emptyTranscript, ...earlier, ...outcome }
    if (log !== earlier) useSubagentLogs.setState((logs) => new Map(logs).set(key, log), true)
  }
  const turn = reading.get(key)?.then(read) ?? read()
  reading.set(key, turn)
  await turn
  if (reading.get(key) === turn) reading.delete(key)
}

/** Enough once the stretches that it was asked about have this many rows in all. */
export function rowsInAll(count: number): Enough {
  let seen = 0
  return (stretch) => (seen += rowsOf(stretch).length) >= count
}

async function withNewer(session: SessionRef, log: SubagentLog | undefined): Promise<SubagentLog> {
  const rows = log ? rowsOf(log.transcript) : []
  const [first, last] = [rows[0], rows.at(-1)]
  if (!log || !first || !last) return readBack(session, undefined, rowsInAll(rowsAtOnce))
  const newer = await readBack(session, undefined, (page) => findRow(page, rowId(last)) !== undefined)
  if (newer.end === log.end && !log.problem) return log
  if (newer.before === undefined || findRow(newer.transcript, rowId(first))) return newer
  return { transcript: join(log.transcript, newer.transcript), before: log.before, end: newer.end }
}

async function withOlder(session: SessionRef, log: SubagentLog, enough: Enough): Promise<SubagentLog> {
  if (log.before === undefined || enough(log.transcript)) return log
  const older = await readBack(session, log.before, enough)
  return { transcript: join(older.transcript, log.transcript), before: older.before, end: log.end }
}
