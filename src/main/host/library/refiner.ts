/** Completes titles in the background, one session at a time: the rows on screen first, and then the newest. */
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import { coalesce } from '../pacing'
import { newestFirst, type StoredList } from './stored-list'

/** A session that keeps changing is passed over again and again, so later rounds rest this many times as long as they took. */
const restPerWork = 20
const longestRestMs = 5000
/** A round of more sessions than this is the list arriving, which goes on without a rest. */
const busySessions = 10

export class Refiner {
  readonly #list: StoredList
  readonly #signal: AbortSignal
  readonly #sweep = coalesce(() => this.#refineAll())
  readonly #hurry = coalesce(() => this.#refineUrgent())
  #urgent: string[] = []

  constructor(list: StoredList, signal: AbortSignal) {
    this.#list = list
    this.#signal = signal
  }

  wake(): void {
    if (this.#list.source.refine) void this.#sweep()
  }

  prioritize(sessionIds: string[]): void {
    this.#urgent = sessionIds
    if (this.#list.source.refine) void this.#hurry()
  }

  async #refineUrgent(): Promise<void> {
    for (let id = this.#urgent.shift(); id !== undefined; id = this.#urgent.shift()) await this.#refine(id)
  }

  async #refineAll(): Promise<void> {
    const start = performance.now()
    const waiting = [...this.#list.entries.values()].filter(({ refining }) => !refining)
    for (const { session } of waiting.sort(newestFirst)) {
      await this.#hurry()
      await this.#refine(session.sessionId)
    }
    if (waiting.length > busySessions) return
    await sleep(Math.min((performance.now() - start) * restPerWork, longestRestMs), undefined, { ref: false })
  }

  async #refine(sessionId: string): Promise<void> {
    const entry = this.#list.entries.get(sessionId)
    if (!entry || this.#signal.aborted) return
    await this.#list.refine(entry)
    await breathe()
  }
}
