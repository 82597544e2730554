/** Runs tasks one after another, so that none sees another half done. One that fails holds up no other. */
export class TaskQueue {
  #last: Promise<unknown> = Promise.resolve()
  #pending = 0

  /** No task is running or waiting. */
  get isIdle(): boolean {
    return this.#pending === 0
  }

  run<T>(task: () => T | Promise<T>): Promise<T> {
    this.#pending++
    const result = this.#last.then(task).finally(() => this.#pending--)
    this.#last = result.catch(() => {})
    return result
  }
}
