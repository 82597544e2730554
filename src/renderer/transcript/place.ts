/** Where the reader is in the session in view, and was in the last few others. It is kept in memory only. */
import { type Row, rowId } from '../../shared/rows'
import type { SessionKey } from '../../shared/session'
import type { Anchor } from '../session/pages'
import { useSubagentLogs } from './subagent-logs'
import { useFirstShown, useOpened } from './view-options'

export interface Place {
  /** The entries in sight, each with its distance from the top of the view. */
  rows: { key: string; top: number; size: number }[]
  /** History has to be loaded this far back. */
  anchor?: Anchor
  following: boolean
}

const remembered = 20

const places = new Map<SessionKey, Place>()
/** Puts back what the reader had opened. The session that was left longest ago comes first. */
const restorers = new Map<SessionKey, () => void>()
let current: SessionKey | undefined

export function enterSession(next: SessionKey | undefined): void {
  if (current) restorers.set(current, saveOpened())
  current = next
  const restore = next && restorers.get(next)
  if (next) restorers.delete(next)
  if (restore) restore()
  else {
    useOpened.setState(new Map(), true)
    useFirstShown.setState(new Map(), true)
    useSubagentLogs.setState(new Map(), true)
  }
  for (const oldest of [...restorers.keys()].slice(0, -remembered)) {
    restorers.delete(oldest)
    places.delete(oldest)
  }
}

function saveOpened(): () => void {
  const [opened, firstShown] = [useOpened.getState(), useFirstShown.getState()]
  // Find may have read many logs that were never shown.
  const logs = new Map([...useSubagentLogs.getState()].filter(([key]) => firstShown.has(key)))
  return () => {
    useOpened.setState(opened, true)
    useFirstShown.setState(firstShown, true)
    useSubagentLogs.setState(logs, true)
  }
}

export function setPlace(session: SessionKey, place: Place): void {
  places.set(session, place)
}

/** Undefined if the reader was at the end, which is where they come back to, however it has moved. */
export function placeOf(session: SessionKey): Place | undefined {
  const place = places.get(session)
  return place?.following ? undefined : place
}

/** While a session is on screen, what is in sight counts even at its end. */
export function rowToReturnTo(onScreen: boolean): Anchor | undefined {
  return current && (onScreen ? places.get(current) : placeOf(current))?.anchor
}

/** The first of these rows that is no prompt. A prompt that was sent from Rejoin has another id in the log. */
export function anchorOf(rows: Iterable<Row>): Anchor | undefined {
  for (const row of rows) if (row.type !== 'user') return { id: rowId(row), at: row.at }
  return undefined
}
