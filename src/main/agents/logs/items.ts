/** The items that every reader makes in the same way. */
import type { ChatStreamEvent, HistoryItem, PlanEntry } from '../../../shared/items'
import type { Sentence } from '../../../shared/problem'
import { known } from '../../../shared/rows'
import { maxRowBytes } from './lines'

const maxTitleLength = 200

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
  const name = (typeof type === 'string' && oneLine(type)) || '?'
  return notice(`unknown:${name}`, 'info', { key: 'logs.skipped.unknown', values: { type: name } })
}

export function planEntry(content: string | undefined, status: unknown): PlanEntry {
  return { content: content ?? '', status: status === 'completed' || status === 'in_progress' ? status : 'pending' }
}

/** The start of a text, fit for a title. Undefined when it has no words. */
export function oneLine(text: string | undefined): string | undefined {
  const line = text
    ?.trimStart()
    .slice(0, maxTitleLength * 4)
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  if (!line) return undefined
  // A slice would keep the whole prompt alive for as long as its title is listed; joining makes a new string.
  const characters = Array.from(line)
  return characters.length > maxTitleLength ? `${characters.slice(0, maxTitleLength).join('')}…` : characters.join('')
}
