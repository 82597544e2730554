/**
 * The text that the tap streams, by attempt, since a retry streams the same step again.
 * An attempt is withdrawn when it fails, or as its committed message is shown. The tap has a pipe of its own, so
 * its lines can come before or after that message.
 */
import type { ChatStreamEvent } from '../../../../shared/items'
import { type Fields, string } from '../logs/json'

interface Attempt {
  id: string
  kinds: Set<'message' | 'thought'>
  messageId?: string
}

export class Attempts {
  /** Oldest first. */
  #open: Attempt[] = []
  readonly #shown = new Set<string>()

  hear(line: Fields): ChatStreamEvent[] {
    const id = `attempt-${string(line.attemptId)}`
    const attempt = this.#open.find((open) => open.id === id)
    switch (line.type) {
      case 'start':
        // An earlier attempt without text, such as a bare tool call, has no message to wait for.
        this.#open = this.#open.filter(({ kinds }) => kinds.size > 0)
        this.#open.push({ id, kinds: new Set() })
        return []
      case 'message':
      case 'thought': {
        const text = string(line.text)
        if (!attempt || !text) return []
        attempt.kinds.add(line.type)
        return [{ type: `${line.type}_delta`, id, text }]
      }
      case 'committed': {
        const latest = this.#open.at(-1)
        if (!latest || latest.messageId !== undefined) return []
        latest.messageId = string(line.messageId) ?? ''
        return this.#shown.has(latest.messageId) ? this.#withdraw([latest]) : []
      }
      case 'failed':
        return this.#withdraw(attempt ? [attempt] : [])
      default:
        return []
    }
  }

  /** A committed message is about to be shown. */
  replaceWith(messageId: string): ChatStreamEvent[] {
    if (this.#shown.has(messageId)) return []
    this.#shown.add(messageId)
    const own = this.#open.find((attempt) => (attempt.messageId ?? messageId) === messageId)
    return this.#withdraw(own ? this.#open.slice(0, this.#open.indexOf(own) + 1) : [])
  }

  withdrawAll(): ChatStreamEvent[] {
    return this.#withdraw(this.#open)
  }

  #withdraw(attempts: Attempt[]): ChatStreamEvent[] {
    this.#open = this.#open.filter((attempt) => !attempts.includes(attempt))
    return attempts.flatMap(({ id, kinds }) => Array.from(kinds, (type) => ({ type, id, text: '' })))
  }
}
