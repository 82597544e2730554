/**
 * When Gemini CLI compacts or shortens a conversation, it logs the messages that it keeps again under new ids, and then
 * an edit that removes the old ones. Nothing marks these copies, but no reply among them names a model.
 */
import type { Range } from '../logs/bytes'
import type { Line, Lines } from '../logs/lines'
import { isEdit, isSummary, isTouch, messageOf, placeholder, producerOf, wordsOf } from './records'

export class Copies {
  readonly #lines: Lines
  /** Neighbouring lines are asked about in turn. */
  #latest?: Range & { isCopy: boolean }

  constructor(lines: Lines) {
    this.#lines = lines
  }

  has(line: Line): boolean {
    if (!canBeCopy(line)) return false
    if (!this.#latest || line.start < this.#latest.start || line.start >= this.#latest.end)
      this.#latest = this.#runAround(line)
    return this.#latest.isCopy
  }

  #runAround(line: Line): Range & { isCopy: boolean } {
    const lines = this.#lines
    const run = { start: line.start, end: line.end, isCopy: false }
    let [hasReply, endsInEdit] = [isReply(line), false]
    for (const later of lines.forwards(line.end)) {
      endsInEdit = isEdit(later)
      if (!canBeCopy(later) || opensHistory(later)) break
      hasReply ||= isReply(later)
      run.end = later.end
    }
    if (!endsInEdit) return run
    for (const earlier of lines.backwards(line.end)) {
      if (!canBeCopy(earlier)) break
      hasReply ||= isReply(earlier)
      run.start = earlier.start
      if (opensHistory(earlier)) break
    }
    // A checkpoint that is loaded into a new session has its originals elsewhere.
    return { ...run, isCopy: hasReply && !lines.containing('"model":', run.start).next().done }
  }
}

function canBeCopy(line: Line): boolean {
  if (isTouch(line)) return true
  const message = messageOf(line)
  return message?.type === 'user' || (message?.type === 'gemini' && message.model === undefined)
}

function isReply(line: Line): boolean {
  const message = messageOf(line)
  return message?.type === 'gemini' && wordsOf(message.content) !== placeholder
}

function opensHistory(line: Line): boolean {
  const message = messageOf(line)
  return message !== undefined && (isSummary(message) || producerOf(wordsOf(message.content)) === 'session_context')
}
