/** Reads what is added to one session's log, when it is written and whenever it is asked to. The log may appear late. */
import type { Cursor, HistoryItem, Page } from '../../../shared/items'
import type { SessionRef } from '../../../shared/session'
import type { Library, Unsubscribe } from '../library/library'
import { readItems } from '../library/read-all'

export interface LogListener {
  added(items: HistoryItem[]): void
  /** The log no longer continues what was read. Reading goes on after this page, which is its newest. */
  replaced(page: Page): void
}

export class LogReader {
  readonly #library: Library
  readonly #ref: SessionRef
  readonly #listener: LogListener
  #cursor?: Cursor
  #unfollow?: Unsubscribe
  #reading?: Promise<void>
  #next?: Promise<void>
  #closed = false

  /** Without `from`, there is no log yet, and all of it is news. */
  constructor(library: Library, ref: SessionRef, from: Cursor | undefined, listener: LogListener) {
    this.#library = library
    this.#ref = ref
    this.#cursor = from
    this.#listener = listener
    this.#follow()
  }

  get hasLog(): boolean {
    return this.#cursor !== undefined
  }

  /** Resolves once all that was written before the call has been passed on. */
  catchUp(): Promise<void> {
    if (this.#reading) {
      return (this.#next ??= this.#reading.then(() => {
        this.#next = undefined
        return this.catchUp()
      }))
    }
    return (this.#reading = this.#read().finally(() => (this.#reading = undefined)))
  }

  close(): void {
    this.#closed = true
    this.#unfollow?.()
  }

  async #read(): Promise<void> {
    // A log that is not there yet, that is being replaced, or that Rejoin cannot read, is tried again with the next call.
    const news = await this.#news().catch(() => undefined)
    if (this.#closed || !news) return
    this.#cursor = news.page.end
    if (news.replaced) this.#listener.replaced(news.page)
    else if (news.page.items.length > 0) this.#listener.added(news.page.items)
    this.#follow()
  }

  async #news(): Promise<{ page: Page; replaced?: boolean }> {
    const [library, ref, from] = [this.#library, this.#ref, this.#cursor]
    const added = from === undefined ? 'none' : await library.after(ref, from)
    if (typeof added !== 'string') return { page: added }
    const page = await library.page(ref)
    if (added === 'stale') return { page, replaced: true }
    const older = page.before === undefined ? [] : await readItems((before) => library.page(ref, before ?? page.before))
    return { page: { items: [...older, ...page.items], end: page.end } }
  }

  #follow(): void {
    let from = this.#cursor
    if (from === undefined || this.#unfollow || this.#closed) return
    this.#unfollow = this.#library.follow(this.#ref, from, (change, end) => {
      const isNext = from === this.#cursor && !this.#reading
      from = end
      if (change === 'stale') {
        this.#unfollow?.()
        this.#unfollow = undefined
      }
      if (change === 'stale' || !isNext) return void this.catchUp()
      this.#cursor = end
      this.#listener.added(change)
    })
  }
}
