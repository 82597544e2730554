/**
 * The session in view, as a snapshot and then numbered batches. Its new rows come from exactly one source: its feed's
 * record where there is one, and otherwise its log. When that changes, the window opens the session again.
 */
import { randomInt } from 'node:crypto'
import type { Emit } from '../../../shared/ipc'
import type { Snapshot } from '../../../shared/ipc/sessions'
import type { Cursor, HistoryItem } from '../../../shared/items'
import { Failure, settle } from '../../../shared/problem'
import { type SessionRef, sessionKey } from '../../../shared/session'
import type { LiveRecord } from '../feed/feed'
import type { Library, Unsubscribe } from '../library/library'
import type { LiveSessions } from '../live/live-sessions'
import type { SessionList } from './session-list'

/** In each period the first few batches go out at once, and the rest together at its end. */
const periodMs = 16
const batchesAtOnce = 4

interface View {
  id: number
  ref: SessionRef
  batch: number
  /** Undefined when no batch went out lately. */
  period?: { batches: number; waiting: HistoryItem[] }
  /** The record whose rows are on screen. Those of an agent without a log stay there after a release. */
  record?: LiveRecord
  unfollow?: Unsubscribe
}

export class Viewer {
  readonly #library: Library
  readonly #liveSessions: LiveSessions
  readonly #list: SessionList
  readonly #emit: Emit
  #view?: View
  /** The window compares views of several hosts. */
  #lastId = randomInt(2 ** 47)

  constructor(library: Library, liveSessions: LiveSessions, list: SessionList, emit: Emit, closing: AbortSignal) {
    this.#library = library
    this.#liveSessions = liveSessions
    this.#list = list
    this.#emit = emit
    const rewritten = (ref: SessionRef) => this.#markStale(this.#viewOf(ref))
    const added = (ref: SessionRef, items: HistoryItem[]) => {
      const view = this.#viewOf(ref)
      if (view) this.#send(view, items)
    }
    liveSessions.events.on('rewritten', rewritten).on('items', added)
    closing.addEventListener('abort', () => {
      liveSessions.events.off('rewritten', rewritten).off('items', added)
      this.leave()
    })
  }

  async open(ref: SessionRef): Promise<Snapshot> {
    this.leave()
    const record = this.#liveSessions.record(ref)
    // Taken now, since every later item goes out as a batch.
    const live = record?.items ?? []
    const view: View = { id: ++this.#lastId, ref, batch: 0, record }
    this.#view = view
    const [summary, page] = await Promise.all([
      this.#list.find(ref.sessionId, ref.agent),
      record && record.position === undefined
        ? undefined
        : settle(() => this.#liveSessions.page(ref, record?.position)),
    ])
    if (!summary) throw new Failure({ key: 'session.unknown', values: { id: ref.sessionId } })
    const snapshot = { view: view.id, batch: 0, summary, live }
    if (!page) return { ...snapshot, page: { items: [] } }
    if ('value' in page) {
      if (!record) this.#follow(view, page.value.end)
      return { ...snapshot, page: page.value }
    }
    if (this.#list.isStored(ref)) throw new Failure(page.problem)
    return { ...snapshot, page: { items: await this.#liveSessions.read(ref) } }
  }

  leave(): void {
    this.#view?.unfollow?.()
    this.#view = undefined
  }

  /** The live rows that the window has for a session, or will have when it opens it. */
  recordOf(ref: SessionRef): LiveRecord | undefined {
    return this.#liveSessions.record(ref) ?? this.#viewOf(ref)?.record
  }

  #viewOf(ref: SessionRef): View | undefined {
    return this.#view && sessionKey(this.#view.ref) === sessionKey(ref) ? this.#view : undefined
  }

  #follow(view: View, from: Cursor): void {
    if (this.#view !== view) return
    view.unfollow = this.#library.follow(view.ref, from, (change) =>
      change === 'stale' ? this.#markStale(view) : this.#send(view, change),
    )
  }

  #markStale(view: View | undefined): void {
    if (!view || view !== this.#view) return
    this.leave()
    this.#emit('session.stale', { view: view.id })
  }

  #send(view: View, items: HistoryItem[]): void {
    const period = (view.period ??= this.#startPeriod(view))
    if (period.batches++ < batchesAtOnce) this.#emit('session.batch', { view: view.id, batch: ++view.batch, items })
    else for (const item of items) period.waiting.push(item)
  }

  #startPeriod(view: View): NonNullable<View['period']> {
    const waiting: HistoryItem[] = []
    setTimeout(() => {
      view.period = undefined
      if (waiting.length > 0 && this.#view === view) this.#send(view, waiting)
    }, periodMs)
    return { batches: 0, waiting }
  }
}
