/**
 * Gathers a search's results into reports. Each report is drawn, on the same cores that search, so a quick search makes
 * one, and a slow one few once it has filled the screen.
 */
import type { Problem } from '../../../../shared/problem'
import type { SearchProgress, SearchResult } from '../../../../shared/search'

const reportMs = { first: 40, later: 250 }
const screenful = 12

export class Progress implements Disposable {
  found = 0
  readonly #total: number
  readonly #listener: (progress: SearchProgress) => void
  #searched: number
  readonly #unreported: SearchResult[] = []
  #timer = this.#reportLater()

  /** `passedOver` of the `total` need no search. */
  constructor(total: number, passedOver: number, listener: (progress: SearchProgress) => void) {
    this.#total = total
    this.#searched = passedOver
    this.#listener = listener
  }

  /** One more session has been searched. */
  add(result: SearchResult | undefined): void {
    this.#searched++
    if (!result) return
    this.found++
    this.#unreported.push(result)
  }

  /** For a search that will take a while: reports at once when there is first a screenful. */
  showFirstScreen(): void {
    if (this.found !== screenful || this.#unreported.length === 0) return
    clearTimeout(this.#timer)
    this.#report()
  }

  finish(problem: Problem | undefined): void {
    this.#listener({ ...this.#takeReport(), done: true, ...(problem && { problem }) })
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer)
  }

  #reportLater(): NodeJS.Timeout {
    return setTimeout(() => this.#report(), this.found < screenful ? reportMs.first : reportMs.later)
  }

  #report(): void {
    this.#listener({ ...this.#takeReport(), done: false })
    this.#timer = this.#reportLater()
  }

  #takeReport() {
    return { results: this.#unreported.splice(0), searched: this.#searched, total: this.#total }
  }
}
