/**
 * The rows of `session`, and how each session ends. Only columns that the first SQLite release had are read.
 *
 * OpenCode changes rows in place, but only those of the reply that it is writing and of the prompts queued after it.
 * They are the session's tail, and their stamps tell whether anything that shows has changed.
 */
import { crc32 } from 'node:zlib'
import { known } from '../../../../shared/rows'
import { list, string } from '../logs/json'
import type { StoredSession } from '../source'
import type { Snapshot } from './database'
import { type Head, headOf, type Key, keyBefore, lastKey, stampOf, walk } from './tables'

const longestTail = 8

const columns = `id, parent_id AS parentId, directory, title, time_created AS createdAt, time_updated AS updatedAt,
  time_archived AS archivedAt, iif(json_valid(revert), json_extract(revert, '$.messageID', '$.partID'), NULL) AS revert`

export interface SessionRow {
  id: string
  parentId: string | null
  directory: string
  title: string
  createdAt: number
  updatedAt: number
  archivedAt: number | null
  /** A JSON list of the message and the part from which on the user has undone the session. */
  revert: string | null
}

export interface Session extends StoredSession {
  row: SessionRow
  /** When its last message was begun or ended. Absent while it has none. */
  spokenAt?: number
}

export interface Ending {
  /** Undone messages stay in the store until the next prompt, and the terminal program hides them. */
  undone?: { key: Key; partId?: string }
  /** No message after this one shows. */
  limit: Key
  /** The last reply and all after it, oldest first. */
  tail: { head: Head; stamp: string }[]
}

export function sessionRows(snapshot: Snapshot): SessionRow[] {
  return snapshot.all(`SELECT ${columns} FROM session`)
}

export function sessionRow(snapshot: Snapshot, id: string): SessionRow | undefined {
  return snapshot.get(`SELECT ${columns} FROM session WHERE id = ?`, id)
}

export function findSession(snapshot: Snapshot, id: string): Session | undefined {
  const row = sessionRow(snapshot, id)
  return row && sessionOf(snapshot, row)
}

export function sessionOf(snapshot: Snapshot, row: SessionRow): Session {
  const { tail } = endingOf(snapshot, row)
  const spokenAt = tail.length > 0 ? Math.max(...tail.map(({ head }) => head.endedAt ?? head.at)) : undefined
  return {
    sessionId: row.id,
    revision: `${rowState(row)} ${tail.map(({ stamp }) => stamp).join(' ')}`,
    modifiedAt: Math.max(row.updatedAt, spokenAt ?? 0),
    row,
    spokenAt,
  }
}

/** On Windows it is stored with `/`, which would make it another project than the other agents'. */
export function cwdOf({ directory }: Pick<SessionRow, 'directory'>): string {
  return process.platform === 'win32' ? directory.replaceAll('/', '\\') : directory
}

/** A new title or folder leaves the session's time as it was. */
export function rowState({ updatedAt, archivedAt, title, directory, revert }: SessionRow): string {
  return `${updatedAt}.${crc32(`${archivedAt} ${title} ${directory} ${revert}`)}`
}

export function endingOf(snapshot: Snapshot, row: SessionRow): Ending {
  const undone = undoneIn(snapshot, row)
  const limit = !undone ? lastKey : undone.partId ? undone.key : keyBefore(snapshot, row.id, undone.key)
  const tail: Ending['tail'] = []
  for (const head of walk(snapshot, row.id, limit, 'back', 1)) {
    tail.unshift({ head, stamp: stampOf(snapshot, head) })
    if (head.info?.role === 'assistant' || tail.length === longestTail) break
  }
  return { undone, limit, tail }
}

function undoneIn(snapshot: Snapshot, { revert }: SessionRow): Ending['undone'] {
  const [messageId, partId] = list(JSON.parse(revert ?? '[]')).map(string)
  const head = messageId === undefined ? undefined : headOf(snapshot, messageId)
  return head && known({ key: head.key, partId })
}
