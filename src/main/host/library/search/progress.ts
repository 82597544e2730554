/**
 * Gathers a search's results into reports. Each report is drawn, on the same cores that search, so a quick search makes
 * one, and a slow one few. Only the first results and the first screenful are hurried.
 */
import type { Problem } from '../../../../shared/problem'
import type { SearchProgress, SearchResult } from '../../../../shared/search'

const reportMs = { first: 40, usual: 250 }
const screenful = 12

export class Progress implements Disposable {
  found = 0
  readonly #total: number
  readonly #listener: (progress: SearchProgress) => void
  #searched: number
  readonly #unreported: SearchResult[] = []
  readonly #startedAt = performance.now()
  #timer = this.#reportIn(reportMs.usual)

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
    this.#unreported.push(result)
    if (++this.found === 1) this.#hurry(this.#startedAt + reportMs.first - performance.now())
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

  #hurry(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = this.#reportIn(Math.max(ms, 0))
  }

  #reportIn(ms: number): NodeJS.Timeout {
    return setTimeout(() => this.#report(), ms)
  }

  #report(): void {
    this.#listener({ ...this.#takeReport(), done: false })
    this.#timer = this.#reportIn(reportMs.usual)
  }

  #takeReport() {
    return { results: this.#unreported.splice(0), searched: this.#searched, total: this.#total }
  }
}
