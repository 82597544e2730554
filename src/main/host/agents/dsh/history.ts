/**
 * Paging and following a dsh log. Following only ever advances past whole batches.
 * A cursor carries the log's generation and a checksum of the bytes before it, so a log that was cut, replaced or
 * migrated is noticed.
 */
import { basename } from 'node:path'
import type { Cursor, HistoryItem, Page } from '../../../../shared/items'
import type { Problem } from '../../../../shared/problem'
import { checksum } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { followBytes, logChanged, takePage } from '../logs/pager'
import type { LogFile } from '../logs/store'
import type { Appended } from '../source'
import { itemsOf } from './items'
import { Log, type LogRow, type Place, placeOf } from './log'
import { currentGeneration, parseLogName } from './paths'

export interface MappedRow extends Pick<LogRow, 'seq' | 'type' | 'fault'> {
  /** As dsh wrote it. Undefined for what could not be read. */
  row: LogRow['raw'] | undefined
  items: HistoryItem[]
}

const start: Place = { offset: 0, within: 0 }

/** Every page of a frame unpacks all of it, so a large one is cut into no more pages than this. */
const pagesPerFrame = 32

export function generationHint(path: string): Problem | undefined {
  const generation = parseLogName(basename(path))?.generation ?? currentGeneration
  if (generation === currentGeneration) return undefined
  return { key: generation < currentGeneration ? 'dsh.olderLog' : 'dsh.newerLog', values: { generation } }
}

export function readPage(file: LogFile, before?: Cursor, bytes?: number): Page {
  using log = new Log(file.path)
  const hint = generationHint(file.path)
  if (hint) return { items: [eventItem(notice('generation', 'warning', hint))], end: cursorAt(log, start) }
  // Nothing of an older generation was ever shown, so nothing lies before a place in one.
  if (before !== undefined && isOfOlderLog(before)) return { items: [], end: before }
  const place = before === undefined ? { offset: log.end(), within: 0 } : placeIn(log, before)
  if (!place) throw logChanged()
  return takePage(file, before, bytes, {
    offset: place.offset,
    rows: log.rowsBefore(place),
    read: (row) => ({
      items: itemsOf(row, () => log.earlier(row)),
      bytes: row.size,
      fewestBytes: row.batch.content.length / pagesPerFrame,
    }),
    cursorBefore: (row) => (row.batch.start > 0 ? cursorAt(log, placeOf(row)) : undefined),
    endsUnfinished: () => log.endsUnfinished(place.offset),
    cursorAtEnd: (unfinished) => cursorAt(log, place) + (unfinished ? unfinishedMark : ''),
  })
}

export function readAfter(file: LogFile, from: Cursor): Appended | 'stale' {
  const result = rowsAfter(file, from)
  if (result === 'stale') return result
  // The notice about an unfinished batch has to be taken back once dsh has completed or cut it.
  if (from.endsWith(unfinishedMark) && result.rows.length > 0) return 'stale'
  return { items: result.rows.flatMap((row) => row.items), end: result.end, more: result.more }
}

/** The rows in the order that they were written, bookkeeping included, from the start or from an earlier `end`. */
export function rowsAfter(
  file: Pick<LogFile, 'path'>,
  from?: Cursor,
): { rows: MappedRow[]; end: Cursor; more: boolean } | 'stale' {
  using log = new Log(file.path)
  const place = from === undefined ? start : placeIn(log, from)
  if (!place) return 'stale'
  const rows: MappedRow[] = []
  let [taken, offset] = [0, place.offset]
  for (const row of generationHint(file.path) ? [] : log.rowsFrom(place)) {
    if (taken >= Math.max(followBytes, row.batch.content.length / pagesPerFrame)) {
      return { rows, end: cursorAt(log, placeOf(row)), more: true }
    }
    const { seq, type, fault, raw } = row
    rows.push({ seq, type, fault, row: fault ? undefined : raw, items: itemsOf(row, () => log.earlier(row)) })
    taken += row.size
    offset = row.batch.end
  }
  return { rows, end: rows.length === 0 && from ? from : cursorAt(log, { offset, within: 0 }), more: false }
}

export function isOfOlderLog(cursor: Cursor): boolean {
  return Number.parseInt(cursor) < currentGeneration
}

const unfinishedMark = ':unfinished'

function cursorAt(log: Log, { offset, within }: Place): Cursor {
  return `${log.name.generation}:${offset}:${within}:${checksum(log.bytes, offset)}`
}

function placeIn(log: Log, cursor: Cursor): Place | undefined {
  const [, offset, within] = /^\d+:(\d+):(\d+):/.exec(cursor) ?? []
  const place = { offset: Number(offset), within: Number(within) }
  const holds = place.offset <= log.bytes.size && cursorAt(log, place) === cursor.replace(unfinishedMark, '')
  return holds ? place : undefined
}
