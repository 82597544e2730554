/**
 * One dsh log as rows, from either end, packed or plain. A row's place is the offset of its batch in the file and its
 * offset within that batch, so reading can start inside a frame that holds a whole session.
 */
import { basename } from 'node:path'
import { type Bytes, bytesOf, openBytes } from '../logs/bytes'
import { type Fields, fields, number, string } from '../logs/json'
import { type Line, Lines } from '../logs/lines'
import { type Batch, FrameReader } from './frame-reader'
import { type LogName, parseLogName } from './paths'

export type RowFault = Exclude<Batch['content'], Buffer> | 'damaged'

export interface Place {
  offset: number
  within: number
}

export interface LogRow {
  /** Empty for what could not be read, which has a `fault` instead. */
  type: string
  /** For rows that hold no id of their own. */
  id: string
  seq?: number
  at?: number
  data: Fields
  raw: Fields
  fault?: RowFault
  batch: Batch
  /** Where the row starts in its batch. */
  within: number
  size: number
}

export interface Header {
  id: string
  version?: number
  cwd?: string
  /** A user's fork has a parent too, but is a session in its own right. */
  subagent: boolean
  raw: Fields
  /** Where the rest of the file starts. */
  end: number
}

export class Log implements Disposable {
  readonly name: LogName
  readonly bytes: Bytes
  readonly batches: Pick<FrameReader, 'from' | 'before'>

  constructor(path: string, bytes = openBytes(path)) {
    this.name = parseLogName(basename(path)) ?? { name: basename(path), generation: 0, packed: true }
    this.bytes = bytes
    this.batches = this.name.packed ? new FrameReader(bytes) : plainBatches(new Lines(bytes))
  }

  /** Undefined unless the file starts with a batch that is one header line. */
  header(): Header | undefined {
    const batch = this.batches.from(0).next().value
    const [row, second] = batch ? rowsIn(batch).take(2) : []
    const id = string(row?.raw.id)
    if (row?.type !== 'session' || second || !id) return undefined
    const { raw } = row
    const subagent = raw.origin === 'subagent' || (number(raw.delegationDepth) ?? 0) > 0
    return { id, version: number(raw.version), cwd: string(raw.cwd), subagent, raw, end: row.batch.end }
  }

  /** Where the last whole batch ends. */
  end(): number {
    return this.batches.before(this.bytes.size).next().value?.end ?? 0
  }

  /** Whether part of a batch follows `end`. Blank lines are none. */
  endsUnfinished(end: number): boolean {
    const { bytes, name } = this
    return (
      end < bytes.size &&
      (name.packed ||
        bytes
          .read(bytes.size - 1, bytes.size)
          .toString()
          .trim() !== '')
    )
  }

  *rowsFrom({ offset, within }: Place): Generator<LogRow, void> {
    for (const batch of this.batches.from(offset)) yield* rowsIn(batch, batch.start === offset ? within : 0)
  }

  /** Newest first. `first` is the batch at that place, for callers that have it already. */
  *rowsBefore({ offset, within }: Place, first?: Batch): Generator<LogRow, void> {
    const partial = within > 0 ? (first ?? this.batches.from(offset).next().value) : undefined
    if (partial) yield* rowsInReverse(partial, within)
    for (const batch of this.batches.before(offset)) yield* rowsInReverse(batch)
  }

  earlier(row: LogRow): Generator<LogRow, void> {
    return this.rowsBefore(placeOf(row), row.batch)
  }

  [Symbol.dispose](): void {
    this.bytes.close()
  }
}

export function placeOf({ batch, within }: LogRow): Place {
  return { offset: batch.start, within }
}

export function* rowsIn(batch: Batch, start = 0): Generator<LogRow, void> {
  if (typeof batch.content === 'string') yield unread(batch, batch.content)
  else for (const line of new Lines(bytesOf(batch.content)).forwards(start)) yield rowOf(batch, line)
}

function* rowsInReverse(batch: Batch, end?: number): Generator<LogRow, void> {
  if (typeof batch.content === 'string') yield unread(batch, batch.content)
  else for (const line of new Lines(bytesOf(batch.content)).backwards(end)) yield rowOf(batch, line)
}

function rowOf(batch: Batch, line: Line): LogRow {
  const raw = line.row
  const type = string(raw?.type)
  if (!raw || !type) return unread(batch, line.tooLong ? 'tooLong' : 'damaged', line.start)
  const seq = number(raw.seq)
  const id = seq === undefined ? `${batch.start}.${line.start}` : `row-${seq}`
  const size = line.end - line.start
  return { type, id, seq, at: number(raw.time), data: fields(raw.data), raw, batch, within: line.start, size }
}

function unread(batch: Batch, fault: RowFault, within = 0): LogRow {
  return { type: '', id: `${batch.start}.${within}`, data: {}, raw: {}, fault, batch, within, size: 256 }
}

/** In a plain log each line is a batch. The last one needs no line break, provided that it parses. */
function plainBatches(lines: Lines): Log['batches'] {
  function* whole(source: Iterable<Line>): Generator<Batch, void> {
    for (const line of source) {
      const { start, end } = line
      if (end === lines.size && !lines.read(end - 1, end).includes('\n') && !line.row) continue
      yield { start, end, content: line.tooLong ? 'tooLong' : line.bytes }
    }
  }
  return { from: (start) => whole(lines.forwards(start)), before: (end) => whole(lines.backwards(end)) }
}
