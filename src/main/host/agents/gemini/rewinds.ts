/**
 * `$rewindTo` takes a message and all that follows out of the conversation. It is written for the user's `/rewind`,
 * whose turns then open as a session of their own. It is also written to drop a turn that was stopped or has failed,
 * which stays in its place, as it does in the terminal. Only the first kind can hold a finished reply.
 */
import type { Range } from '../logs/bytes'
import { records, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { messageOf } from './records'

const mark = '{"$rewindTo"'
/** Lines are asked about one by one, so a search goes this much further than it has to. */
const strideBytes = 64 * 1024

export interface Rewind extends Range {
  byUser: boolean
}

/** The lines that this one takes back, if it does. */
export function rewindAt(lines: Lines, line: Line): Rewind | undefined {
  const id = line.head.startsWith(mark) ? string(line.row?.$rewindTo) : undefined
  if (id === undefined) return undefined
  const opening = `{"id":${JSON.stringify(id)}`
  const target = lines.containing(opening, line.start).find((earlier) => messageOf(earlier)?.id === id)
  if (!target) return undefined
  const seen = new Set<unknown>()
  let byUser = false
  for (const earlier of lines.backwards(line.start)) {
    if (byUser || earlier.start < target.start) break
    const message = messageOf(earlier)
    // Only a reply's latest line has its calls.
    byUser = message?.model !== undefined && !seen.has(message.id) && records(message.toolCalls).length === 0
    seen.add(message?.id)
  }
  return { start: target.start, end: line.start, byUser }
}

/** Finds the user's rewinds from the end backwards, and only as far as asked. */
export class Rewinds {
  readonly #lines: Lines
  readonly #found: Range[] = []
  #reached: number

  /** `from` is where a rewind starts that is logged after `end`, or else zero. */
  constructor(lines: Lines, end: number, from: number) {
    this.#lines = lines
    this.#reached = from || end
    if (from) this.#found.push({ start: from, end })
  }

  /** Where the rewind starts that has taken back the line before this offset. Zero if none has. */
  startAt(offset: number): number {
    while (this.#reached > offset) {
      const floor = offset - strideBytes
      const [line] = this.#lines.containing(mark, this.#reached, floor)
      const rewind = line && rewindAt(this.#lines, line)
      if (rewind?.byUser) this.#found.push(rewind)
      this.#reached = rewind?.byUser ? rewind.start : (line?.start ?? floor)
    }
    return this.#found.find(({ start, end }) => start < offset && offset <= end)?.start ?? 0
  }
}
