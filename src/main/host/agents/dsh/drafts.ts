/**
 * The text that the tap streams: a draft per attempt, since a retry streams the same step again.
 * A draft is withdrawn when its attempt fails, or as its committed message is shown. The tap has a pipe of its own, so
 * its lines can come before or after that message.
 */
import type { ChatStreamEvent } from '../../../../shared/items'
import { type Fields, number, string } from '../logs/json'

interface Draft {
  id: string
  kinds: Set<'message' | 'thought'>
  messageId?: string
}

export class Drafts {
  /** Oldest first. */
  #open: Draft[] = []
  readonly #shown = new Set<string>()
  #endedTurn = 0

  hear(line: Fields): ChatStreamEvent[] {
    const id = `draft-${string(line.attemptId)}`
    const draft = this.#open.find((open) => open.id === id)
    switch (line.type) {
      case 'start':
        // An earlier attempt without text, such as a bare tool call, has no message to wait for.
        this.#open = this.#open.filter(({ kinds }) => kinds.size > 0)
        if ((number(line.turn) ?? Infinity) > this.#endedTurn) this.#open.push({ id, kinds: new Set() })
        return []
      case 'message':
      case 'thought': {
        const text = string(line.text)
        if (!draft || !text) return []
        draft.kinds.add(line.type)
        return [{ type: `${line.type}_delta`, id, text }]
      }
      case 'committed': {
        const latest = this.#open.at(-1)
        if (!latest || latest.messageId !== undefined) return []
        latest.messageId = string(line.messageId) ?? ''
        return this.#shown.has(latest.messageId) ? this.#withdraw([latest]) : []
      }
      case 'failed':
        return this.#withdraw(draft ? [draft] : [])
      default:
        return []
    }
  }

  /** A committed message is about to be shown. */
  replaceWith(messageId: string): ChatStreamEvent[] {
    if (this.#shown.has(messageId)) return []
    this.#shown.add(messageId)
    const own = this.#open.find((draft) => (draft.messageId ?? messageId) === messageId)
    return this.#withdraw(own ? this.#open.slice(0, this.#open.indexOf(own) + 1) : [])
  }

  /** Withdraws every draft. What the tap still has to say of turns up to this one is ignored. */
  endTurn(turn = this.#endedTurn): ChatStreamEvent[] {
    this.#endedTurn = turn
    return this.#withdraw(this.#open)
  }

  #withdraw(drafts: Draft[]): ChatStreamEvent[] {
    this.#open = this.#open.filter((draft) => !drafts.includes(draft))
    return drafts.flatMap(({ id, kinds }) => Array.from(kinds, (type) => ({ type, id, text: '' })))
  }
}
