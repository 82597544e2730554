/** An agent's first process may create or migrate its store. OpenCode, for one, dies if a second is doing the same. */
import { limits } from '../limits'
import { settlesWithin, unlessAborted } from '../waiting'

export class FirstStarts {
  readonly #over = new Map<string, Promise<unknown>>()

  /** Calls `start` at once for the agent's first start, and otherwise after that. One that fails does not count. */
  async inTurn<T>(agent: string, signal: AbortSignal | undefined, start: () => Promise<T>): Promise<T> {
    const first = this.#over.get(agent)
    if (first) return unlessAborted(signal, first).then(start)
    const starting = start()
    this.#over.set(agent, settlesWithin(limits.firstStart, starting))
    starting.catch(() => this.#over.delete(agent))
    return starting
  }
}
