/**
 * Paging, following and searching a log of JSON lines, for any format that can map a line to items.
 *
 * What a line gives depends on the log alone, never on where a page starts or ends. So any paging gives the same rows.
 * A cursor carries a checksum of the bytes before it, which is how a log that was cut or replaced is noticed.
 */
import { crc32 } from 'node:zlib'
import type { Cursor, HistoryItem, ImageBlock } from '../../../../shared/items'
import { Failure } from '../../../../shared/problem'
import type { Bytes } from './bytes'
import { eventItem, skippedRow } from './items'
import type { Fields } from './json'
import { type Line, type Lines, withLines } from './lines'
import { followBytes, logChanged, takePage } from './pager'
import type { LogFile, LogStore } from './store'

/** Stands a locator in for an image's base64. Undefined for what is not a picture. */
export type ImageLocator = (mimeType: string | undefined, data: string | undefined) => ImageBlock | undefined

/** The conversation as it stood at some offset. Rewinds and second writers leave lines that are no part of it. */
export interface Thread {
  /** A line outside the conversation gives nothing, or a notice that there is more. */
  itemsOf(line: Line, image: ImageLocator): HistoryItem[]
  shows(line: Line): boolean
  /** Whether the line's text shows among the items of another line, or in a session below this one. */
  showsElsewhere?(line: Line): boolean
  /** What a thread that ends at this offset needs to know of the lines after it. */
  stateAt(offset: number): number
  /** Whether all that the conversation held at this earlier offset is still part of it. */
  continues(offset: number): boolean
  /** Items that sum up the lines mapped so far, and that cost too much to make for each. */
  closingItems?(): HistoryItem[]
}

export interface Log {
  bytes: Bytes
  thread(lines: Lines, end: number, state?: number): Thread
}

interface RawRow {
  /** Parsed when first read. Undefined for a damaged line. */
  readonly row: Fields | undefined
  items: HistoryItem[]
}

export interface RawRows {
  rows: RawRow[]
  end: Cursor
  more: boolean
}

export interface History extends Pick<LogStore, 'page' | 'after' | 'itemsAt' | 'image'> {
  /** The conversation's rows as they were written, bookkeeping included, from the start or from an earlier `end`. */
  rowsAfter(file: LogFile, from?: Cursor): Promise<RawRows | 'stale'>
}

const checkedBytes = 1024

export function createHistory(open: (file: LogFile) => Log): History {
  /**
   * Where each further batch of a long way forwards stops, by path and start. A thread is traced from the log's end,
   * so doing that for every batch would take quadratic time.
   */
  const stops = new Map<string, Cursor>()

  function reading<T>(file: LogFile, work: (lines: Lines, log: Log) => T): T {
    const log = open(file)
    return withLines(log.bytes, (lines) => work(lines, log))
  }

  /** Visits the lines after `from` as they show in the conversation as it is now. */
  function advance(file: LogFile, from: Cursor | undefined, visit: (line: Line, thread: Thread) => void) {
    return reading(file, (lines, log) => {
      const start = from === undefined ? { offset: 0, state: undefined, unfinished: false } : placeOf(lines, from)
      if (!start) return 'stale'
      const end = wholeEnd(lines)
      if (from !== undefined && end <= start.offset) return { end: from, more: false, closing: [] }
      const planned = stops.get(`${file.path} ${from}`)
      stops.delete(`${file.path} ${from}`)
      const stop = planned === undefined ? undefined : placeOf(lines, planned)
      const thread = log.thread(lines, stop?.offset ?? end, stop?.state)
      // A batch may stop among rows that were undone, so its cursor says how the thread stood there.
      const continues =
        start.state === undefined ? thread.continues(start.offset) : thread.stateAt(start.offset) === start.state
      // A line that was reported as unfinished and is whole after all needs its notice taken back.
      if ((start.unfinished && lines.at(start.offset).row) || !continues) return 'stale'
      const batchEnd = (offset: number) => (end - offset > followBytes ? lines.at(offset + followBytes - 1).end : end)
      const reached = stop?.offset ?? batchEnd(start.offset)
      for (const line of lines.forwards(start.offset, reached)) visit(line, thread)
      const midway = (offset: number) => cursorAt(lines, offset, thread.stateAt(offset))
      if (!stop && reached < end) {
        stops.clear()
        for (let offset = reached, next; offset < end; offset = next) {
          next = batchEnd(offset)
          stops.set(`${file.path} ${midway(offset)}`, midway(next))
        }
      }
      const more = reached < end
      return { end: more ? midway(reached) : cursorAt(lines, reached), more, closing: thread.closingItems?.() ?? [] }
    })
  }

  return {
    page: async (file, before, bytes) =>
      reading(file, (lines, log) => {
        const place = before === undefined ? { offset: wholeEnd(lines), state: undefined } : placeOf(lines, before)
        if (!place) throw logChanged()
        const thread = log.thread(lines, place.offset, place.state)
        return takePage(file, before, bytes, {
          offset: place.offset,
          rows: lines.backwards(place.offset),
          read: (line) => ({ items: itemsOf(thread, line), bytes: line.end - line.start }),
          cursorBefore: ({ start }) => (start > 0 ? cursorAt(lines, start, thread.stateAt(start)) : undefined),
          closingItems: () => thread.closingItems?.() ?? [],
          endsUnfinished: () => place.offset < lines.size,
          cursorAtEnd: (unfinished) => cursorAt(lines, place.offset, unfinished ? 'unfinished' : ''),
        })
      }),

    async after(file, from) {
      const groups: HistoryItem[][] = []
      const result = advance(file, from, (line, thread) => groups.push(itemsOf(thread, line)))
      if (result === 'stale') return result
      return { items: [...groups.flat(), ...result.closing], end: result.end, more: result.more }
    },

    async rowsAfter(file, from) {
      const rows: RawRow[] = []
      const result = advance(file, from, (line, thread) => {
        if (thread.shows(line)) rows.push({ row: line.row, items: itemsOf(thread, line) })
      })
      return result === 'stale' ? result : { rows, end: result.end, more: result.more }
    },

    itemsAt: async (file, offsets) =>
      reading(file, (lines, log) => {
        const end = wholeEnd(lines)
        const thread = log.thread(lines, end)
        const groups: HistoryItem[][] = []
        let limit = end
        // Latest first, which is the way that a thread is traced: each block is then read once.
        for (const offset of offsets.toSorted((a, b) => b - a)) {
          if (offset >= limit) continue
          const line = lines.at(offset)
          if (thread.showsElsewhere?.(line)) return undefined
          groups.push(itemsOf(thread, line))
          limit = line.start
        }
        return groups.reverse().flat()
      }),

    image: async (file, locator) =>
      reading(file, (lines, log) => {
        const [, start, index] = /^(\d{1,15})\.(\d{1,6})$/.exec(locator) ?? []
        const images: { mimeType: string; data: string }[] = []
        if (Number(start) < lines.size) {
          const line = lines.at(Number(start))
          log.thread(lines, line.end).itemsOf(line, imageLocator(line, images))
        }
        const image = images[Number(index)]
        if (!image) throw new Failure({ key: 'logs.imageGone' })
        return { mimeType: image.mimeType, data: Buffer.from(image.data, 'base64') }
      }),
  }
}

function itemsOf(thread: Thread, line: Line): HistoryItem[] {
  return thread.itemsOf(line, imageLocator(line, []))
}

/** What a format gives for a line that it cannot parse. */
export function skippedLine(line: Line): HistoryItem[] {
  return [eventItem(skippedRow(line.start, line.tooLong ? 'tooLong' : 'damaged'))]
}

function imageLocator(line: Line, found: { mimeType: string; data: string }[]): ImageLocator {
  return (mimeType, data) => {
    if (!data || !mimeType || !/^image\/[\w.+-]{1,40}$/.test(mimeType)) return undefined
    return { type: 'image', mimeType, locator: `${line.start}.${found.push({ mimeType, data }) - 1}` }
  }
}

/** The end of the last whole row. A last line needs no line break, provided that it parses. */
function wholeEnd(lines: Lines): number {
  if (lines.size === 0 || lines.read(lines.size - 1, lines.size).includes('\n')) return lines.size
  const last = lines.at(lines.size - 1)
  return last.row || last.tooLong ? last.end : last.start
}

export function checksum(bytes: Pick<Bytes, 'read'>, offset: number): number {
  return crc32(bytes.read(Math.max(0, offset - checkedBytes), offset))
}

function cursorAt(lines: Lines, offset: number, note: number | 'unfinished' | '' = ''): Cursor {
  return `${offset}:${checksum(lines, offset)}:${note}`
}

/** Undefined when the log no longer holds what came before the cursor. */
function placeOf(lines: Lines, cursor: Cursor): { offset: number; state?: number; unfinished: boolean } | undefined {
  const [, place, sum, state, unfinished] = /^(\d+):(\d+):(?:(-?\d+)|(unfinished))?$/.exec(cursor) ?? []
  const offset = Number(place)
  if (!(offset <= lines.size) || checksum(lines, offset) !== Number(sum)) return undefined
  return { offset, state: state === undefined ? undefined : Number(state), unfinished: Boolean(unfinished) }
}
