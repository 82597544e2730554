/** Completes titles in the background, one log at a time: the rows on screen first, and then the newest. */
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import { coalesce } from './pacing'
import { newestFirst, type Shelf } from './shelf'

/** A log that keeps changing is passed over again and again, so later rounds rest this many times as long as they took. */
const restPerWork = 20
const longestRestMs = 5000
/** A round of more logs than this is the list arriving, which goes on without a rest. */
const busyLogs = 10

export class Refiner {
  readonly #shelf: Shelf
  readonly #signal: AbortSignal
  readonly #sweep = coalesce(() => this.#refineAll())
  readonly #hurry = coalesce(() => this.#refineUrgent())
  #urgent: string[] = []

  constructor(shelf: Shelf, signal: AbortSignal) {
    this.#shelf = shelf
    this.#signal = signal
  }

  wake(): void {
    if (this.#shelf.store.refine) void this.#sweep()
  }

  prioritize(sessionIds: string[]): void {
    this.#urgent = sessionIds
    if (this.#shelf.store.refine) void this.#hurry()
  }

  async #refineUrgent(): Promise<void> {
    for (let id = this.#urgent.shift(); id !== undefined; id = this.#urgent.shift()) await this.#refine(id)
  }

  async #refineAll(): Promise<void> {
    const start = performance.now()
    const waiting = [...this.#shelf.entries.values()].filter(({ refining }) => !refining).map(({ file }) => file)
    for (const { sessionId } of waiting.sort(newestFirst)) {
      await this.#hurry()
      await this.#refine(sessionId)
    }
    if (waiting.length > busyLogs) return
    await sleep(Math.min((performance.now() - start) * restPerWork, longestRestMs), undefined, { ref: false })
  }

  async #refine(sessionId: string): Promise<void> {
    const entry = this.#shelf.entries.get(sessionId)
    if (!entry || this.#signal.aborted) return
    await this.#shelf.refine(entry)
    await breathe()
  }
}
