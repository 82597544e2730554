/**
 * Which rows of a Claude Code log are the conversation. The rows form a tree, and the conversation is the trunk from
 * the last speech back to the root, through compactions. It is traced only as far back as it is asked about.
 *
 * Results of parallel calls, hooks and the like hang off the trunk as twigs, which count. A branch that was left does
 * not: it starts with a prompt or with another reply of the model.
 */
import type { Line } from '../logs/lines'
import { isFiller, opensTurn, replyIdOf } from './kinds'
import { isLinked } from './links'
import type { Tree } from './tree'

export class Branch {
  readonly #tree: Tree
  readonly #trunk = new Set<number>()
  readonly #twigs = new Map<number, boolean>()
  /** The earliest row of the trunk so far. */
  #reached?: Line
  /** Where the trunk's last copy under new ids starts. */
  #renamedAt = -1

  /** `tip` is the trunk's last row. With `renamedLater`, a copy under new ids comes after it. */
  constructor(tree: Tree, tip: Line | undefined, renamedLater = false) {
    this.#tree = tree
    this.#reach(tip)
    if (renamedLater) this.#renamedAt = Infinity
  }

  /** The offset of the trunk's last row before this one, or -1. */
  tipBefore(offset: number): number {
    this.#traceTo(offset - 1)
    for (const start of this.#trunk) if (start < offset) return start
    return -1
  }

  /** Whether the rows before this offset may have been copied under new ids from there on. */
  isRenamedFrom(offset: number): boolean {
    this.#traceTo(offset - 1)
    return this.#renamedAt >= offset
  }

  /** Rows that are no part of the tree always show. */
  shows(line: Line): boolean {
    if (this.#onTrunk(line) || !isLinked(line) || !line.row) return true
    if (line.row.type === 'progress' || this.#tree.isSubagents(line)) return false
    return this.#isTwig(this.#tree.links.placeOf(line))
  }

  /** Whether this is the first row of a branch that leaves the conversation. */
  forksAt(line: Line): boolean {
    if (this.shows(line) || this.#tree.isSubagents(line) || !this.#startsBranch(line)) return false
    const parent = this.#tree.parentOf(line)
    return !parent || this.#isTwig(parent)
  }

  #onTrunk(line: Line): boolean {
    this.#traceTo(line.start)
    return this.#trunk.has(line.start)
  }

  #traceTo(offset: number): void {
    for (let line = this.#reached; line && line.start > offset; line = this.#reached) {
      this.#reach(this.#tree.parentOf(line))
      if (this.#tree.startsRenamedCopy(line)) this.#renamedAt = Math.max(this.#renamedAt, line.start)
    }
  }

  #reach(line: Line | undefined): void {
    this.#reached = line
    if (line) this.#trunk.add(line.start)
  }

  #isTwig(line: Line): boolean {
    const climbed: number[] = []
    let twig: boolean | undefined
    for (let step: Line | undefined = line; twig === undefined;) {
      if (!step || this.#onTrunk(step)) twig = true
      else if (this.#twigs.has(step.start)) twig = this.#twigs.get(step.start)
      else {
        climbed.push(step.start)
        if (this.#startsBranch(step)) twig = false
        else step = this.#tree.parentOf(step)
      }
    }
    for (const start of climbed) this.#twigs.set(start, twig)
    return twig
  }

  #startsBranch(line: Line): boolean {
    const rows = this.#tree.links.rowsAt(line).map(({ row }) => row)
    if (rows.some(opensTurn)) return true
    const reply = rows.find((row) => row?.type === 'assistant' && !isFiller(row))
    if (!reply) return false
    for (let above = this.#tree.parentOf(line); above && !opensTurn(above.row); above = this.#tree.parentOf(above)) {
      if (above.row?.type === 'assistant') return replyIdOf(above.row) !== replyIdOf(reply)
    }
    return true
  }
}
