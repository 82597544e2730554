/**
 * The one reducer from items to rows, for history and live streams alike.
 *
 * Rows keep the order in which their ids first appeared. Finished turns are kept apart from the active one and are
 * shared between successive transcripts, so a streamed chunk costs the same however long the session is.
 */
import type { HistoryItem, PlanEntry, Usage } from './items'
import { combine, known, type Row, type RowId, rowId, rowOf } from './rows'

export interface Segment {
  readonly rows: readonly Row[]
  readonly positions: ReadonlyMap<RowId, number>
}

export interface Transcript {
  /** Everything before the latest prompt. */
  readonly settled: Segment
  /** The latest prompt and all that follows it. */
  readonly active: Segment
  readonly plan?: readonly PlanEntry[]
  readonly usage?: Usage
}

const emptySegment: Segment = { rows: [], positions: new Map() }

export const emptyTranscript: Transcript = { settled: emptySegment, active: emptySegment }

export function fold(transcript: Transcript, items: Iterable<HistoryItem>): Transcript {
  const builder = new TranscriptBuilder(transcript)
  let { plan, usage } = transcript
  for (const item of items) {
    const row = rowOf(item)
    if (row) builder.upsert(row)
    else if (item.type === 'event' && item.parent === undefined) {
      if (item.event.type === 'plan') plan = item.event.entries
      if (item.event.type === 'usage') {
        const { type: _, ...fields } = item.event
        usage = { ...usage, ...known(fields) }
      }
    }
  }
  return { ...builder.finish(), plan, usage }
}

/** Joins stretches of one session, oldest first. The result equals one fold over them all. */
export function join(...stretches: Transcript[]): Transcript {
  const builder = new TranscriptBuilder(emptyTranscript)
  let { plan, usage } = emptyTranscript
  for (const stretch of stretches) {
    for (const row of rowsOf(stretch)) builder.upsert(row)
    plan = stretch.plan ?? plan
    if (stretch.usage) usage = { ...usage, ...stretch.usage }
  }
  return { ...builder.finish(), plan, usage }
}

export function rowsOf({ settled, active }: Transcript): Row[] {
  return [...settled.rows, ...active.rows]
}

export function foldRows(items: Iterable<HistoryItem>): Row[] {
  return rowsOf(fold(emptyTranscript, items))
}

export function findRow({ settled, active }: Transcript, id: RowId): Row | undefined {
  return active.rows[active.positions.get(id) ?? -1] ?? settled.rows[settled.positions.get(id) ?? -1]
}

class TranscriptBuilder {
  readonly #settled: SegmentBuilder
  #active: SegmentBuilder

  constructor({ settled, active }: Transcript) {
    this.#settled = new SegmentBuilder(settled)
    this.#active = new SegmentBuilder(active)
  }

  upsert(row: Row): void {
    const id = rowId(row)
    if (this.#active.update(id, row) || this.#settled.update(id, row)) return
    if (row.type === 'tool_call' && row.replaces !== undefined) {
      const replaced = rowId({ type: row.type, id: row.replaces })
      if (this.#active.replace(replaced, row) || this.#settled.replace(replaced, row)) return
    }
    if (row.type === 'user' && row.parent === undefined) {
      for (const finished of this.#active.finish().rows) this.#settled.append(rowId(finished), finished)
      this.#active = new SegmentBuilder(emptySegment)
    }
    this.#active.append(id, row)
  }

  finish(): Pick<Transcript, 'settled' | 'active'> {
    return { settled: this.#settled.finish(), active: this.#active.finish() }
  }
}

/** Copies each part of its segment on the first write to it. */
class SegmentBuilder {
  readonly #base: Segment
  #rows?: Row[]
  #positions?: Map<RowId, number>

  constructor(base: Segment) {
    this.#base = base
  }

  update(id: RowId, row: Row): boolean {
    const position = (this.#positions ?? this.#base.positions).get(id)
    if (position === undefined) return false
    this.#rows ??= [...this.#base.rows]
    const earlier = this.#rows[position]
    this.#rows[position] = earlier ? combine(earlier, row) : row
    return true
  }

  replace(id: RowId, row: Row): boolean {
    const position = (this.#positions ?? this.#base.positions).get(id)
    if (position === undefined) return false
    this.update(id, row)
    this.#positions ??= new Map(this.#base.positions)
    this.#positions.delete(id)
    this.#positions.set(rowId(row), position)
    return true
  }

  append(id: RowId, row: Row): void {
    this.#rows ??= [...this.#base.rows]
    this.#positions ??= new Map(this.#base.positions)
    this.#positions.set(id, this.#rows.push(row) - 1)
  }

  finish(): Segment {
    return this.#rows ? { rows: this.#rows, positions: this.#positions ?? this.#base.positions } : this.#base
  }
}
