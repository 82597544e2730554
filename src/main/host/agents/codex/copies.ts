/**
 * Where the copy of another session ends. A subagent's log starts with one when it is given its parent's history, and
 * so does a fork's in the legacy format. Codex gives the copied rows new times.
 */
import { type Fields, number, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { eventOf } from './rows'

/** Ids of version 7 start with the time when they were made. */
const timedId = /^[\da-f]{8}-[\da-f]{4}-7/

export function startsWithCopy(header: Fields): boolean {
  return header.forked_from_id != null && header.history_base == null
}

/** The start of the session's own rows, or the log's end while it has none. Undefined where the log alone cannot tell. */
export function copyEnd(lines: Lines, header: Fields): number | undefined {
  const firstOwn = number(header.subagent_history_start_ordinal)
  if (firstOwn !== undefined) {
    return (
      lines.forwards().find(({ head }) => Number(/"ordinal": ?(\d+)/.exec(head)?.[1]) >= firstOwn)?.start ?? lines.size
    )
  }
  const id = string(header.id) ?? ''
  let isTimed = false
  for (const line of timedId.test(id) ? holding(lines, '"task_started"') : []) {
    const turn = string(eventOf(line.row).turn_id) ?? ''
    if (!timedId.test(turn)) continue
    if (turn > id) return isTimed ? line.start : undefined
    isTimed = true
  }
  return isTimed ? lines.size : undefined
}

/** Every count of tokens before `end`, as text that is the same in a copy. */
export function countsIn(lines: Lines, end = lines.size): string[] {
  const events = holding(lines, '"token_count"', end).map(({ row }) => eventOf(row))
  return events.flatMap(({ type, info }) => (type === 'token_count' ? [JSON.stringify(info ?? null)] : [])).toArray()
}

function holding(lines: Lines, text: string, end?: number): IteratorObject<Line> {
  return lines.forwards(0, end).filter(({ bytes }) => bytes.includes(text))
}
