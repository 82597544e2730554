/** Which rows at the start of a log are a copy of another session. Each generation of Claude Code marks them differently. */
import type { Fields } from '../logs/json'
import { isRetimed } from './copies'
import { isSpeech, opensTurn } from './kinds'

export class Fork {
  readonly #sessionId: string
  /** Whether all prompts so far carry another session's id. */
  #borrowed?: boolean
  /** Whether all replies so far were written with no time for a model to answer. */
  #instant = true
  #lastSpeech: Fields = {}

  constructor(sessionId: string) {
    this.#sessionId = sessionId
  }

  /** Takes each row once, in order, and tells whether all model calls up to it are another session's. */
  inheritsUpTo(row: Fields): boolean {
    const before = this.#lastSpeech
    if (isSpeech(row)) this.#lastSpeech = row
    // A fork made over ACP marks every copied row, and one made in the terminal the copied replies.
    if (row.forkedFrom !== undefined || (row.requestSessionId ?? row.sessionId) !== row.sessionId) return true
    if (row.type === 'assistant') return (this.#instant &&= isRetimed(row, before))
    if (!opensTurn(row)) return false
    const isOwn = (row.sessionId ?? this.#sessionId) === this.#sessionId
    const endsCopy = this.#borrowed === true && isOwn
    this.#borrowed = this.#borrowed !== false && !isOwn
    return endsCopy
  }
}
