/** Long work gives up its thread after each slice of time, so that paging and following go on beside it. */
import { setImmediate } from 'node:timers/promises'

const sliceMs = 8

export class Slices {
  #startedAt = performance.now()

  get isOver(): boolean {
    return performance.now() - this.#startedAt >= sliceMs
  }

  async next(): Promise<void> {
    await setImmediate()
    this.#startedAt = performance.now()
  }
}
