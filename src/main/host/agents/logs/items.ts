/** The items that every reader makes in the same way. */
import type { ChatStreamEvent, HistoryItem, PlanEntry } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import type { Sentence } from '../../../../shared/problem'
import { known } from '../../../../shared/rows'
import { string } from './json'
import { maxRowBytes } from './lines'

export function eventItem(event: ChatStreamEvent, at?: number): HistoryItem {
  return at === undefined ? { type: 'event', event: known(event) } : { type: 'event', at, event: known(event) }
}

export function notice(id: string, level: 'info' | 'warning', sentence: Sentence): ChatStreamEvent {
  return { type: 'notice', id, level, sentence }
}

/** Says that a row was left out. `place` names the row, and is the same however the log is paged. */
export function skippedRow(place: string | number, cause: 'damaged' | 'tooLong' | 'unfinished'): ChatStreamEvent {
  const values = cause === 'tooLong' ? { megabytes: maxRowBytes / 1024 / 1024 } : undefined
  return notice(`skipped:${place}`, 'warning', known({ key: `logs.skipped.${cause}`, values }))
}

/** All rows of one unknown type share a notice, which stands where the first of them was. */
export function unknownRow(type: unknown): ChatStreamEvent {
  const name = oneLine(string(type)) || '?'
  return notice(`unknown:${name}`, 'info', { key: 'logs.skipped.unknown', values: { type: name } })
}

export function planEntry(content: string | undefined, status: unknown): PlanEntry {
  return { content: content ?? '', status: status === 'completed' || status === 'in_progress' ? status : 'pending' }
}
