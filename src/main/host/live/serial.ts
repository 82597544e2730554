/** Runs tasks one after another, so that none sees another half done. */
export class Serial {
  readonly #onIdle: () => void
  #last: Promise<unknown> = Promise.resolve()
  #pending = 0
  #wanted = new AbortController()

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle
  }

  /** The signal aborts if `interrupt` is called at any time after this. */
  run<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { signal } = this.#wanted
    this.#pending++
    const result = this.#last
      .then(() => task(signal))
      .finally(() => {
        if (--this.#pending === 0) this.#onIdle()
      })
    this.#last = result.catch(() => {})
    return result
  }

  interrupt(reason: Error): void {
    this.#wanted.abort(reason)
    this.#wanted = new AbortController()
  }
}
