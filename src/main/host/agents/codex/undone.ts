/**
 * Turns that the user undid. A legacy log keeps them, before a row that says how many they are. A current one is left
 * as it was, and the thread goes on in a new rollout. Either way they open as a session of their own, below the thread.
 */
import { pickBytes } from '../logs/bytes'
import { type Fields, number } from '../logs/json'
import { type Lines, peekLines } from '../logs/lines'
import type { Lineage } from './rollouts'
import { eventOf } from './rows'

/** The turns before the offset that were rolled back, or those after it that were reverted. */
export interface Undone {
  rolloutId: string
  how: 'rolled-back' | 'reverted'
  offset: number
}

const rollback = 'thread_rolled_back'
/** Lines are asked about one by one, so a search for rollbacks goes this much further than it has to. */
const strideBytes = 64 * 1024

export function undoneId({ rolloutId, how, offset }: Undone): string {
  return `${rolloutId}:${how}:${offset}`
}

export function parseUndoneId(sessionId: string): Undone | undefined {
  const [, rolloutId, how, offset] = /^([\w-]+):(rolled-back|reverted):(\d{1,15})$/.exec(sessionId) ?? []
  return rolloutId ? { rolloutId, how: how as Undone['how'], offset: Number(offset) } : undefined
}

/** The part of a rollout's lineage that holds these turns. */
export function undonePart({ bytes, header, gaps, parts }: Lineage, { how, offset }: Undone): Lineage {
  const at = Math.min(offset, bytes.size)
  const [start, end] =
    how === 'reverted' ? [at, bytes.size] : [peekLines(bytes, (lines) => startOfUndone(lines, at)), at]
  return {
    bytes: pickBytes(bytes, [{ start, end }]),
    header: { id: header.id, history_mode: header.history_mode },
    gaps: gaps.map((gap) => gap - start),
    parts: parts.map((part) => ({ ...part, start: part.start - start })),
  }
}

function startOfUndone(lines: Lines, offset: number): number {
  const rollbacks = new Rollbacks(lines, offset, turnsUndoneBy(eventOf(lines.at(offset).row)))
  return lines.backwards(offset).find(({ end }) => !rollbacks.undoneAt(end))?.end ?? 0
}

/** A prompt that was sent in mid-turn counts as a turn, as it does in what Codex sends its model. */
export function turnsUndoneBy(event: Fields): number {
  return event.type === rollback ? Math.max(0, (number(event.num_turns) ?? 0) | 0) : 0
}

/** Counts, from the end backwards and only as far as asked, how many turns before each place were undone. */
export class Rollbacks {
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
      const event = eventOf(line?.row)
      const turns = turnsUndoneBy(event)
      const change = event.type === 'user_message' && undone > 0 ? -1 : turns
      if (change !== 0) this.#counts.push({ end: this.#reached, undone: undone + change })
    }
    return this.#counts.findLast(({ end }) => end >= offset)?.undone ?? 0
  }
}
