/** What happens out of the user's view becomes an unread mark, also if it happened while Rejoin was closed. */
import type { PresenceChange } from '../../shared/presence'
import { type ListPatch, type SessionKey, type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import type { Desktop } from './desktop'

export class Unread {
  readonly #desktop: Desktop
  /** What is older was marked by an earlier run, or is from before the first. */
  readonly #newsFrom: number
  /** What was written to a session up to this time is no news. */
  readonly #seenUntil = new Map<SessionKey, number>()
  /** The sessions that are connected in Rejoin, which are news only once their turn has ended. */
  readonly #own = new Set<SessionKey>()
  #viewed?: SessionKey
  #listed = false

  constructor(desktop: Desktop) {
    this.#desktop = desktop
    const { window, machines, data } = desktop
    this.#newsFrom = Math.min(data.window.value.markedUntil ?? Infinity, Date.now())
    window.events.on('view', () => this.#viewChanged(window.inView))
    machines.events.on('event', ({ name, payload }) => {
      if (name === 'presence.changed') for (const change of payload) this.#presenceChanged(change)
      else if (name === 'sessions.patch') this.#patched(payload)
    })
  }

  noteRead(keys: readonly SessionKey[]): void {
    for (const key of keys) this.#seenUntil.set(key, Date.now())
  }

  /** The next run looks for news from now on. */
  remember(): void {
    if (this.#listed) this.#desktop.window.remember({ markedUntil: Date.now() })
  }

  #viewChanged(ref: SessionRef | undefined): void {
    const key = ref && sessionKey(ref)
    if (key === this.#viewed) return
    if (this.#viewed) this.noteRead([this.#viewed])
    this.#viewed = key
    if (key) this.#set([key], false)
    this.remember()
  }

  #presenceChanged({ key, presence }: PresenceChange): void {
    if (!presence || presence.program) {
      if (this.#own.delete(key)) this.noteRead([key])
      return
    }
    this.#own.add(key)
    const hasEnded = presence.outcome !== undefined && presence.outcome !== 'cancelled'
    if (hasEnded && this.#isUnseen(key, presence.since)) this.#set([key], true)
  }

  #patched({ upserts, complete }: ListPatch): void {
    this.#set(upserts.filter((summary) => this.#isNews(summary)).map(sessionKey), true)
    if (!complete || this.#listed) return
    this.#listed = true
    this.remember()
  }

  #isNews(summary: SessionSummary): boolean {
    // A time in the future is a wrong clock's, and would be news at every launch.
    if (summary.updatedAt <= this.#newsFrom || summary.updatedAt > Date.now() + 5000) return false
    const key = sessionKey(summary)
    return !this.#own.has(key) && this.#isUnseen(key, summary.updatedAt)
  }

  #isUnseen(key: SessionKey, time: number): boolean {
    return key !== this.#viewed && time > (this.#seenUntil.get(key) ?? 0)
  }

  #set(keys: SessionKey[], unread: boolean): void {
    const { marks } = this.#desktop
    const changed = keys.filter((key) => (marks.all.sessions[key]?.unread ?? false) !== unread)
    // The mark holds in memory if it cannot be written, which is not worth an interruption.
    if (changed.length > 0) marks.markSessions(changed, { unread }).catch(() => {})
  }
}
