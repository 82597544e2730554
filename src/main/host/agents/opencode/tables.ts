/** The rows of `message` and `part`, each of which holds its JSON in `data`. */
import { crc32 } from 'node:zlib'
import { type Fields, fields, number, parseFields } from '../logs/json'
import { maxRowBytes } from '../logs/lines'
import type { Snapshot } from './database'

/** Messages are in order of time, and then of id. An id alone will not do: the clock in it wraps every two years. */
export type Key = readonly [at: number, id: string]

export const firstKey: Key = [Number.MIN_SAFE_INTEGER, '']
export const lastKey: Key = [Number.MAX_SAFE_INTEGER, '']

/** A message without its parts. */
export interface Head {
  id: string
  key: Key
  at: number
  endedAt?: number
  /** Undefined when it is damaged. */
  info?: Fields
}

export interface Part {
  id: string
  size: number
  /** Undefined when it is damaged or too long. */
  data?: Fields
}

interface MessageRow {
  id: string
  at: number
  data: string
}

/** A prompt also holds the whole diff of its turn, and an old reply the system prompt. */
const messageColumns = `id, time_created AS at,
  iif(octet_length(data) > 8000 AND json_valid(data), json_remove(data, '$.summary.diffs', '$.system'), data) AS data`

const walks = {
  back: messagesWhere('<=', 'DESC'),
  further: messagesWhere('<', 'DESC'),
  on: messagesWhere('>', 'ASC'),
}

function messagesWhere(side: string, order: string): string {
  return `SELECT ${messageColumns} FROM message WHERE session_id = ? AND (time_created, id) ${side} (?, ?)
    ORDER BY time_created ${order}, id ${order} LIMIT ?`
}

/** A session's messages `back` from a key, its own included, or `on` after it. */
export function* walk(
  snapshot: Snapshot,
  sessionId: string,
  from: Key,
  way: 'back' | 'on',
  step = 32,
): Generator<Head> {
  for (let [key, sql] = [from, walks[way]]; ; sql = way === 'on' ? sql : walks.further) {
    const rows = snapshot.all<MessageRow>(sql, sessionId, ...key, step)
    for (const row of rows) {
      const head = toHead(row)
      key = head.key
      yield head
    }
    if (rows.length < step) return
  }
}

export function keyBefore(snapshot: Snapshot, sessionId: string, key: Key): Key {
  const row = snapshot.get<MessageRow>(walks.further, sessionId, ...key, 1)
  return row ? [row.at, row.id] : firstKey
}

export function isAfter([at, id]: Key, [otherAt, otherId]: Key): boolean {
  return at === otherAt ? id > otherId : at > otherAt
}

export function headOf(snapshot: Snapshot, id: string): Head | undefined {
  const row = snapshot.get<MessageRow>(`SELECT ${messageColumns} FROM message WHERE id = ?`, id)
  return row && toHead(row)
}

export function partsOf(snapshot: Snapshot, messageId: string): Part[] {
  const rows = snapshot.all<{ id: string; size: number; data: string }>(
    `SELECT id, octet_length(data) AS size, iif(octet_length(data) > ${maxRowBytes}, '', data) AS data
     FROM part WHERE message_id = ? ORDER BY id`,
    messageId,
  )
  return rows.map(({ id, size, data }) => ({ id, size, data: parseFields(data) }))
}

/** Changes with all that shows of a message, and reads none of its parts. A prompt's own row changes only in its diff. */
export function stampOf(snapshot: Snapshot, { id, info, endedAt }: Head): string {
  const parts = snapshot.get<{ state: string }>(
    `SELECT count(*) || ' ' || total(time_updated % 1000000000) || ' ' || total(octet_length(data)) AS state
     FROM part WHERE message_id = ?`,
    id,
  )
  return crc32(JSON.stringify([id, endedAt, info?.finish, info?.error, info?.tokens, parts?.state])).toString(36)
}

function toHead({ id, at, data }: MessageRow): Head {
  const info = parseFields(data)
  return { id, key: [at, id], at, endedAt: number(fields(info?.time).completed), info }
}
