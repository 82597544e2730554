/** A Codex log as a conversation. It is a straight line, except that a legacy log keeps the turns that were undone. */
import { type Log, skippedLine, type Thread } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { type Fields, fields, number, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { keptMegabytes } from './packed'
import type { Lineage } from './rollouts'
import { rowItems } from './rows'

/** A compaction's item comes within this many rows of its summary. */
const compactionGap = 20
const rollback = 'thread_rolled_back'
/** Lines are asked about one by one, so a search for rollbacks goes this much further than it has to. */
const strideBytes = 64 * 1024

export function codexLog(lineage: Lineage): Log {
  return { bytes: lineage.bytes, thread: (lines, end, undone) => threadOf(lines, lineage, end, undone) }
}

function threadOf(lines: Lines, { header, gaps }: Lineage, end: number, undone = 0): Thread {
  const legacy = isLegacy(lines, header)
  const rollbacks = legacy ? new Rollbacks(lines, end, undone) : undefined
  const shows = (line: Line): boolean => !rollbacks?.undoneAt(line.end)
  return {
    shows,
    stateAt: (offset) => rollbacks?.undoneAt(offset) ?? 0,
    continues: (offset) => !rollbacks?.undoneAt(offset),
    itemsOf(line, image) {
      if (!shows(line)) return []
      if (gaps.some((gap) => line.start <= gap && gap < line.end)) {
        const values = { megabytes: keptMegabytes }
        return [eventItem(notice(`gap:${line.start}`, 'warning', { key: 'logs.middleLeftOut', values }))]
      }
      const { row } = line
      if (!row) return skippedLine(line)
      const id = line.start === 0 ? string(fields(header.history_base).thread_id) : undefined
      if (id) return [eventItem(notice('parent', 'warning', { key: 'logs.parentMissing', values: { id } }))]
      return rowItems(row, { legacy, offset: line.start, image, compactionId: () => compactionAfter(lines, line) })
    },
  }
}

/** Where the header is damaged, numbered rows mark the current format. */
function isLegacy(lines: Lines, header: Fields): boolean {
  if (header.id !== undefined) return header.history_mode !== 'paginated'
  const [, second] = lines.forwards()
  return second?.row?.ordinal === undefined
}

function compactionAfter(lines: Lines, summary: Line): string | undefined {
  let seen = 0
  for (const { row } of lines.forwards(summary.end)) {
    const item = fields(fields(row?.payload).item)
    if (item.type === 'ContextCompaction') return string(item.id)
    if (++seen > compactionGap) break
  }
  return undefined
}

/** Counts, from the end backwards and only as far as asked, how many turns before each place were undone. */
class Rollbacks {
  readonly #lines: Lines
  /** From each offset back to the next one. */
  readonly #counts: { end: number; undone: number }[]
  #reached: number

  constructor(lines: Lines, end: number, undone: number) {
    this.#lines = lines
    this.#counts = [{ end, undone }]
    this.#reached = end
  }

  undoneAt(offset: number): number {
    while (this.#reached > offset) {
      const undone = this.#counts.at(-1)?.undone ?? 0
      const floor = offset - strideBytes
      const [line] =
        undone > 0 ? this.#lines.backwards(this.#reached) : this.#lines.containing(rollback, this.#reached, floor)
      this.#reached = line?.start ?? floor
      const event = line?.row?.type === 'event_msg' ? fields(line.row.payload) : {}
      const turns = event.type === rollback ? Math.max(0, (number(event.num_turns) ?? 0) | 0) : 0
      const change = event.type === 'user_message' && undone > 0 ? -1 : turns
      if (change !== 0) this.#counts.push({ end: this.#reached, undone: undone + change })
    }
    return this.#counts.findLast(({ end }) => end >= offset)?.undone ?? 0
  }
}
