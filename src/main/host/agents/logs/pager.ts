/** Reads one page of a log backwards, whatever its rows are stored in. A page is never full before it has something to show. */
import type { Cursor, HistoryItem, Page } from '../../../../shared/items'
import { Failure } from '../../../../shared/problem'
import { eventItem, skippedRow } from './items'
import type { LogFile } from './store'

/** Reading forwards goes in batches of about this size. */
export const followBytes = 4 * 1024 * 1024
const pageBytes = 256 * 1024
/** The page that a session opens with is waited for, so it also ends once it fills a tall window. */
const screenfulItems = 64
/** A last row that is still incomplete after this long is not being written. */
const writingMilliseconds = 1000

/** A log up to the place where a page ends. */
interface LogPart<Row> {
  offset: number
  /** Latest first. */
  rows: Iterable<Row>
  /** A page of less than `fewestBytes` does not start at this row. */
  read(row: Row): { items: HistoryItem[]; bytes: number; fewestBytes?: number }
  /** Undefined at the start of the log. */
  cursorBefore(row: Row): Cursor | undefined
  /** Items that sum up the rows read so far. */
  closingItems?(): HistoryItem[]
  /** Whether a part of a row lies after `offset`. */
  endsUnfinished(): boolean
  cursorAtEnd(unfinished: boolean): Cursor
}

export function takePage<Row>(
  file: LogFile,
  before: Cursor | undefined,
  bytes: number | undefined,
  log: LogPart<Row>,
): Page {
  const mostItems = before === undefined && bytes === undefined ? screenfulItems : Infinity
  const latestFirst: HistoryItem[] = []
  let [taken, shown] = [0, 0]
  let first: Row | undefined
  for (const row of log.rows) {
    const { items, bytes: size, fewestBytes = 0 } = log.read(row)
    for (const item of items.toReversed()) {
      latestFirst.push(item)
      if (isVisible(item)) shown++
    }
    taken += size
    if (shown === 0 || taken < fewestBytes || (taken < (bytes ?? pageBytes) && shown < mostItems)) continue
    first = row
    break
  }
  const items = latestFirst.reverse().concat(log.closingItems?.() ?? [])
  const unfinished = before === undefined && log.endsUnfinished() && Date.now() - file.modifiedAt > writingMilliseconds
  if (unfinished) items.push(eventItem(skippedRow(log.offset, 'unfinished')))
  const end = before ?? log.cursorAtEnd(unfinished)
  const start = first && log.cursorBefore(first)
  return start === undefined ? { items, end } : { items, before: start, end }
}

/** The log no longer holds what came before a cursor. */
export function logChanged(): Failure {
  return new Failure({ key: 'logs.changed', remedies: ['retry'] })
}

function isVisible(item: HistoryItem): boolean {
  return item.type === 'user' || !['usage', 'plan', 'injected'].includes(item.event.type)
}
