/**
 * Gathers a search's results into reports. Each report is drawn, on the same cores that search, so a quick search makes
 * one, and a slow one few once it has filled the screen.
 */
import type { Problem } from '../../../../shared/problem'
import type { SearchProgress, SearchResult } from '../../../../shared/search'

const reportMs = { first: 40, later: 250 }
const screenful = 10

export class Progress implements Disposable {
  found = 0
  readonly #total: number
  readonly #listener: (progress: SearchProgress) => void
  #searched = 0
  readonly #unreported: SearchResult[] = []
  #timer = this.#reportLater()

  constructor(total: number, listener: (progress: SearchProgress) => void) {
    this.#total = total
    this.#listener = listener
  }

  /** One more session has been searched. */
  add(result: SearchResult | undefined): void {
    this.#searched++
    if (!result) return
    this.found++
    this.#unreported.push(result)
  }

  finish(problem: Problem | undefined): void {
    this.#listener({ ...this.#takeReport(), done: true, ...(problem && { problem }) })
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer)
  }

  #reportLater(): NodeJS.Timeout {
    const report = () => {
      this.#listener({ ...this.#takeReport(), done: false })
      this.#timer = this.#reportLater()
    }
    return setTimeout(report, this.found < screenful ? reportMs.first : reportMs.later)
  }

  #takeReport() {
    return { results: this.#unreported.splice(0), searched: this.#searched, total: this.#total }
  }
}
