/** One file holds every session, so a write says only that something has changed. This finds out what. */
import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { coalesce, poll } from '../../pacing'
import type { Change } from '../source'
import type { Database, Snapshot } from './database'
import { findSession, rowState, type Session, sessionRows } from './sessions'

const pollMs = 500
/** A commit shows only once its writer has updated shared memory, which comes after the event and has none itself. */
const commitMs = 15
const restMs = { session: 10, active: 50, rows: 1000 }
const recentMessages = 64
const mostActive = 64

/** Calls `changed` soon after each change of a file or of those that go with it, also if its folder is made later. */
export function onWrite(file: { path: string; state: string }, changed: () => void, signal: AbortSignal): void {
  if (signal.aborted) return
  let watcher: FSWatcher | undefined
  let state: string | undefined
  const again = setTimeout(changed, commitMs)
  const written = (): void => {
    changed()
    again.refresh()
  }
  // macOS tells of a write only once the file is closed, which leaves the poll.
  const look = (): void => {
    if (state === (state = file.state)) return
    watcher?.close()
    watcher = watchFolder(file.path, written)
    written()
  }
  look()
  const timer = setInterval(look, pollMs)
  signal.addEventListener('abort', () => {
    watcher?.close()
    clearInterval(timer)
    clearTimeout(again)
  })
}

export function watchSession(
  database: Database,
  { sessionId, revision }: Session,
  listener: (now: Session | undefined) => void,
  signal: AbortSignal,
): void {
  const look = coalesce(async () => {
    if (signal.aborted) return
    const now = tryToRead(database, (snapshot) => findSession(snapshot, sessionId))
    if (now === 'unreadable' || now?.revision === revision) return
    revision = now?.revision ?? ''
    listener(now)
  }, restMs.session)
  onWrite(database, () => void look(), signal)
}

export function watchSessions(database: Database, listener: (change: Change) => Promise<void>, signal: AbortSignal) {
  /** The revisions of the sessions that were last spoken in, the latest first. */
  let active = new Map<string, string | undefined>()
  let rows: Map<string, string> | 'unreadable' | undefined
  let isWritten = false

  const lookAtActive = coalesce(async () => {
    const now = signal.aborted ? undefined : tryToRead(database, (snapshot) => activeIn(snapshot, [...active.keys()]))
    if (!now || now === 'unreadable') return
    for (const [sessionId, revision] of now) if (active.get(sessionId) !== revision) void listener({ sessionId })
    active = now
  }, restMs.active)

  /** For what adds no message: a new title, an undo, an import, a deletion. */
  async function lookAtRows(): Promise<void> {
    if (!isWritten) return
    isWritten = false
    const earlier = rows
    const now = (rows = tryToRead(database, statesOfRows))
    if (typeof now !== 'object' || typeof earlier !== 'object') return now === earlier ? undefined : listener('list')
    const ids = new Set([...now.keys(), ...earlier.keys()])
    for (const sessionId of ids) if (now.get(sessionId) !== earlier.get(sessionId)) void listener({ sessionId })
  }

  const written = (): void => {
    isWritten = true
    void lookAtActive()
  }
  onWrite(database, written, signal)
  poll(lookAtRows, restMs.rows, signal)
}

function activeIn(snapshot: Snapshot, earlier: string[]): Map<string, string | undefined> {
  const rows = snapshot.all<{ id: string }>(
    `SELECT session_id AS id FROM message ORDER BY rowid DESC LIMIT ${recentMessages}`,
  )
  const ids = [...new Set([...rows.map(({ id }) => id), ...earlier])].slice(0, mostActive)
  return new Map(ids.map((id) => [id, findSession(snapshot, id)?.revision]))
}

function statesOfRows(snapshot: Snapshot): Map<string, string> {
  return new Map(sessionRows(snapshot).map((row) => [row.id, rowState(row)]))
}

/** Listing says why a database cannot be read. */
function tryToRead<T>(database: Database, work: (snapshot: Snapshot) => T): T | 'unreadable' | undefined {
  try {
    return database.exists ? database.read(work) : undefined
  } catch {
    return 'unreadable'
  }
}

function watchFolder(path: string, changed: () => void): FSWatcher | undefined {
  try {
    return watch(dirname(path), (_, name) => name?.startsWith(basename(path)) && changed()).on('error', changed)
  } catch {
    // The folder is not there yet, or the system is out of watchers.
    return undefined
  }
}
