/**
 * Which rows of a Claude Code log are the conversation. Rows form a tree by `parentUuid`, and the conversation is the
 * trunk from the last row back to the root, through compactions. It is traced only as far back as it is asked about.
 *
 * Parallel tool calls hang off the trunk as twigs, which count. A side branch does not: it starts with a prompt or
 * with another reply of the model. Where a link is broken, the trunk goes on at the row before.
 */
import { type Fields, fields, records, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'

/** Nearly every row starts like this, which saves parsing the rows that are only passed through. */
const usualStart = /^\{"parentUuid":"([\w-]{36})"/
/** A parent that is not there costs a pass over the log. After this many, only nearby rows are looked at. */
const fullSearches = 2
const nearbyBytes = 256 * 1024

export class Branch {
  readonly #lines: Lines
  readonly #sidechain: boolean
  readonly #trunk = new Set<number>()
  readonly #twigs = new Map<number, boolean>()
  /** The earliest row of the trunk so far. */
  #reached?: Line
  #misses = 0

  /** `tip` is the offset of the trunk's last row where a later page has found it, or -1 when the trunk has ended. */
  constructor(lines: Lines, sidechain: boolean, end: number, tip?: number) {
    this.#lines = lines
    this.#sidechain = sidechain
    if (tip === undefined) this.#reach(this.rowBefore(end))
    else if (tip >= 0 && tip < end) this.#reach(lines.at(tip))
  }

  /** The offset of the trunk's last row before this one, or -1. */
  tipBefore(offset: number): number {
    this.#traceTo(offset - 1)
    for (const start of this.#trunk) if (start < offset) return start
    return -1
  }

  /** Rows that are no part of the tree always show. */
  shows(line: Line): boolean {
    if (this.#onTrunk(line) || line.row?.uuid === undefined) return true
    return this.#isOwn(line.row) && this.#isTwig(line)
  }

  /** Whether this is the prompt at which a side branch leaves the conversation. */
  forksAt(line: Line): boolean {
    if (!line.row || !this.#isOwn(line.row) || !isPrompt(line.row)) return false
    const parent = this.#parentOf(line)
    return !parent || this.shows(parent)
  }

  rowBefore(offset: number): Line | undefined {
    for (const line of this.#lines.backwards(offset)) {
      if (typeof line.row?.uuid === 'string' && line.row.type !== 'progress' && this.#isOwn(line.row)) return line
    }
    return undefined
  }

  /** Older versions wrote their subagents' rows into the session's own log. */
  #isOwn(row: Fields): boolean {
    return this.#sidechain || row.isSidechain !== true
  }

  #onTrunk(line: Line): boolean {
    this.#traceTo(line.start)
    return this.#trunk.has(line.start)
  }

  #traceTo(offset: number): void {
    while (this.#reached && this.#reached.start > offset) this.#reach(this.#parentOf(this.#reached))
  }

  #reach(line: Line | undefined): void {
    this.#reached = line
    if (line) this.#trunk.add(line.start)
  }

  #isTwig(line: Line): boolean {
    const climbed: number[] = []
    let twig: boolean | undefined
    for (let step: Line | undefined = line; twig === undefined;) {
      if (!step?.row) twig = false
      else if (this.#onTrunk(step)) twig = true
      else if (this.#twigs.has(step.start)) twig = this.#twigs.get(step.start)
      else {
        climbed.push(step.start)
        if (isPrompt(step.row) || this.#startsReply(step)) twig = false
        else step = this.#parentOf(step)
      }
    }
    for (const start of climbed) this.#twigs.set(start, twig)
    return twig
  }

  #startsReply(line: Line): boolean {
    if (line.row?.type !== 'assistant') return false
    for (let above = this.#parentOf(line); above?.row && !isPrompt(above.row); above = this.#parentOf(above)) {
      if (above.row.type === 'assistant') return fields(above.row.message).id !== fields(line.row.message).id
    }
    return true
  }

  #parentOf(line: Line): Line | undefined {
    const usual = usualStart.exec(line.head)?.[1]
    const previous = usual && line.start > 0 ? this.#lines.before(line.start) : undefined
    if (usual && previous && plainlyIs(previous, usual)) return previous
    if (!usual && line.row?.parentUuid === null && line.row.subtype !== 'compact_boundary') return undefined
    const uuid = usual ?? string(line.row?.parentUuid) ?? string(line.row?.logicalParentUuid)
    return (uuid ? this.#find(uuid, line.start) : undefined) ?? this.rowBefore(line.start)
  }

  #find(uuid: string, end: number): Line | undefined {
    const floor = this.#misses < fullSearches ? 0 : end - nearbyBytes
    for (const line of this.#lines.containing(`"${uuid}"`, end, floor)) {
      if (plainlyIs(line, uuid) || line.row?.uuid === uuid) return line
    }
    this.#misses++
    return undefined
  }
}

function plainlyIs(line: Line, uuid: string): boolean {
  return line.head.startsWith('{"parentUuid":') && line.bytes.lastIndexOf(`"uuid":"${uuid}"`, 'latin1') >= 0
}

function isPrompt(row: Fields): boolean {
  if (row.type !== 'user' || row.isMeta === true || row.isCompactSummary === true) return false
  return !records(fields(row.message).content).some((block) => block.type === 'tool_result')
}
