/** Tells when a page, which is read backwards, is full. It never is before it has something to show. */
import type { Cursor, HistoryItem } from '../../../../shared/items'

const pageBytes = 256 * 1024
/** The page that a session opens with is waited for, so it also ends once it fills a tall window. */
const screenfulItems = 64

export class PageBudget {
  readonly #bytes: number
  readonly #items: number
  #taken = 0
  #shown = 0

  constructor(before: Cursor | undefined, bytes: number | undefined) {
    this.#bytes = bytes ?? pageBytes
    this.#items = before === undefined && bytes === undefined ? screenfulItems : Infinity
  }

  /** Counts one row of the log, and gives whether the page is full. */
  take(items: readonly HistoryItem[], size: number, fewestBytes = 0): boolean {
    this.#taken += size
    this.#shown += items.filter(isVisible).length
    return this.#shown > 0 && this.#taken >= fewestBytes && (this.#taken >= this.#bytes || this.#shown >= this.#items)
  }
}

function isVisible(item: HistoryItem): boolean {
  return item.type === 'user' || !['usage', 'plan', 'injected'].includes(item.event.type)
}
