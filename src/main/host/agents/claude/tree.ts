/**
 * Which row each row of a Claude Code log really comes after. A link that passes over other turns is believed only
 * where a rewind or a second writer explains it. Otherwise the row comes after the last turn before it, as when:
 *
 * - its parent was never written, or it names none and cannot start a conversation
 * - it starts a copy of earlier rows, which some versions add on resuming and on compacting
 * - it hangs in the middle of a step, on a row that reports progress, or on the caveat of an earlier command
 */
import type { Fields } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { twinOf } from './copies'
import { isCommand, isSpeech, opensTurn, replyIdOf } from './kinds'
import { isLinked, Links } from './links'

export interface Owner {
  /** The top session's. */
  sessionId: string
  /** Whether the log is a subagent's. Older versions wrote their subagents' rows into the session's own. */
  sidechain: boolean
}

export class Tree {
  readonly links: Links
  readonly #lines: Lines
  readonly #owner: Owner
  /** Where the copies start that have been met, and whose rows were given new ids. */
  readonly #renamed = new Set<number>()

  constructor(lines: Lines, owner: Owner) {
    this.links = new Links(lines)
    this.#lines = lines
    this.#owner = owner
  }

  parentOf(line: Line): Line | undefined {
    const previous = this.links.follows(line)
    if (previous) return previous
    const parent = this.links.parentOf(line)
    const last = this.isForeign(line) ? this.#speechBefore(line.start) : this.lastBefore(line.start)
    if (parent === 'lost') return last
    if (!last || (parent && parent.start >= last.start)) return parent
    const [first = line] = this.links.rowsAt(line)
    const isOdd = parent ? this.#hangsOddly(first, parent, last) : !canStart(first.row)
    return this.#isCopy(first, line, parent?.start ?? 0) || isOdd ? last : parent
  }

  /** The conversation's last speech before this offset. What another session wrote into the log is passed over. */
  lastBefore(offset: number): Line | undefined {
    const last = this.#speechBefore(offset)
    if (!last || !this.isForeign(last)) return last
    const own = this.#lines
      .containing(`"${this.#owner.sessionId}"`, last.start)
      .find((line) => !this.isForeign(line) && this.#speaksAt(line))
    return !own || this.#firstAbove(last, own.start) ? last : own
  }

  /** Known once the row's parent has been asked for. */
  startsRenamedCopy({ start }: Line): boolean {
    return this.#renamed.has(start)
  }

  isSubagents({ row }: Line): boolean {
    return row?.isSidechain === true && !this.#owner.sidechain
  }

  isForeign({ row }: Line): boolean {
    return typeof row?.sessionId === 'string' && row.sessionId !== this.#owner.sessionId
  }

  #speechBefore(offset: number): Line | undefined {
    return this.#lines.backwards(offset).find((line) => this.#speaksAt(line))
  }

  #speaksAt(line: Line): boolean {
    return isLinked(line) && !this.isSubagents(line) && this.links.rowsAt(line).some(({ row }) => isSpeech(row))
  }

  /** Whether the rows from `parent` down to `last`, which this row passes over, are no rival to it. */
  #hangsOddly({ row = {} }: Line, parent: Line, last: Line): boolean {
    if (isCommand(row) && parent.row?.isMeta === true) return true
    let anchor: Line | 'lost' | undefined = parent
    while (typeof anchor === 'object' && anchor.row?.type === 'progress') anchor = this.links.parentOf(anchor)
    if (typeof anchor !== 'object') return true
    const next = this.#lines.forwards(anchor.end, last.end).find((line) => this.#speaksAt(line))
    const [rival] = next ? this.links.rowsAt(next).filter((line) => isSpeech(line.row)) : []
    if (opensTurn(rival?.row)) return false
    const isNewReply = rival?.row?.type === 'assistant' && replyIdOf(rival.row) !== replyIdOf(anchor.row)
    if (isNewReply && anchor === parent && !isReport(row)) return false
    return this.#firstAbove(last, anchor.start)?.start === anchor.start
  }

  /** The first of this row's named ancestors that starts at this offset or before it. */
  #firstAbove(line: Line, offset: number): Line | undefined {
    let step: Line | 'lost' | undefined = line
    while (typeof step === 'object' && step.start > offset) step = this.links.parentOf(step)
    return step === 'lost' ? undefined : step
  }

  /** A copy has the parent of its original, which therefore lies between the two. */
  #isCopy(line: Line, place: Line, floor: number): boolean {
    const original = twinOf(this.#lines, line, floor, place.start)
    if (original && original.row?.uuid !== line.row?.uuid) this.#renamed.add(place.start)
    return original !== undefined
  }
}

function canStart(row: Fields = {}): boolean {
  return row.type !== 'assistant' && !isReport(row)
}

/** What Claude Code says of a turn, at times long after it. */
function isReport({ type, subtype }: Fields): boolean {
  return type === 'progress' || (type === 'system' && subtype !== 'local_command')
}
