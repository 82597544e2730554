/** What happens out of the user's view becomes an unread mark, and a notification if it was a turn of Rejoin's. */
import { EventEmitter } from 'node:events'
import { Notification } from 'electron'
import { type LiveState, isOpen } from '../../shared/live'
import type { StopReason } from '../../shared/items'
import type { MessageKey } from '../../shared/locales'
import { type SessionKey, type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import type { Marks } from '../../shared/settings'
import type { Desktop } from './desktop'
import { plainLine } from './labels'

export class Attention {
  readonly events = new EventEmitter<{ marks: [] }>()
  readonly #desktop: Desktop
  readonly #launchedAt = Date.now()
  /** What was written to a session up to this time is no news. */
  readonly #seenUntil = new Map<SessionKey, number>()
  /** The open requests of every connected session. */
  readonly #requests = new Map<SessionKey, string[]>()
  /** Held on to because a notification that is garbage-collected no longer answers a click. */
  readonly #notifications = new Map<SessionKey, Notification>()
  #viewed?: SessionKey

  constructor(desktop: Desktop) {
    this.#desktop = desktop
    const { window, machines } = desktop
    window.events.on('view', () => this.#viewChanged(window.inView))
    machines.events.on('event', ({ name, payload }) => {
      if (name === 'chat.changed') this.#stateChanged(payload.key, machines.states.get(payload.key))
      else if (name === 'chat.turnEnded') this.#turnEnded(payload, payload.reason)
      else if (name === 'sessions.patch') for (const summary of payload.upserts) this.#listed(summary)
    })
  }

  /** Changes the given marks and keeps the others. */
  async mark(ref: SessionRef, change: Marks): Promise<void> {
    const { data, window } = this.#desktop
    const key = sessionKey(ref)
    if (change.unread === false) this.#seenUntil.set(key, Date.now())
    const { [key]: before, ...others } = data.marks.value.sessions
    const set = Object.entries({ ...before, ...change }).filter(([, value]) => value)
    const sessions = set.length > 0 ? { ...others, [key]: Object.fromEntries(set) } : others
    const saved = data.marks.set({ sessions })
    window.channel.emit('app.marks', sessions)
    this.events.emit('marks')
    await saved
  }

  #viewChanged(ref: SessionRef | undefined): void {
    if (this.#viewed) this.#seenUntil.set(this.#viewed, Date.now())
    this.#viewed = ref && sessionKey(ref)
    if (!ref) return
    this.#setUnread(ref, false)
    this.#withdraw(sessionKey(ref))
  }

  #stateChanged(key: SessionKey, state: LiveState | undefined): void {
    const known = this.#requests.get(key) ?? []
    const open = state?.requests.map(({ id }) => id) ?? []
    if (isOpen(state)) this.#requests.set(key, open)
    else if (this.#requests.delete(key)) this.#seenUntil.set(key, Date.now())
    if (state && open.some((id) => !known.includes(id)) && key !== this.#viewed)
      this.#notify(state, 'desktop.notify.waiting')
  }

  #turnEnded(ref: SessionRef, reason: StopReason): void {
    if (reason === 'cancelled' || sessionKey(ref) === this.#viewed) return
    this.#setUnread(ref, true)
    this.#notify(ref, reason === 'completed' ? 'desktop.notify.finished' : 'desktop.notify.endedEarly')
  }

  /** Another program, such as the agent in a terminal, may have written to the session. */
  #listed(summary: SessionSummary): void {
    // A time in the future is a wrong clock's, and would be news at every launch.
    if (summary.updatedAt <= this.#launchedAt || summary.updatedAt > Date.now() + 5000) return
    const key = sessionKey(summary)
    const seen = key === this.#viewed || summary.updatedAt <= (this.#seenUntil.get(key) ?? 0)
    if (!seen && !this.#requests.has(key)) this.#setUnread(summary, true)
  }

  #setUnread(ref: SessionRef, unread: boolean): void {
    const current = this.#desktop.data.marks.value.sessions[sessionKey(ref)]?.unread ?? false
    // The mark holds in memory if it cannot be written, which is not worth an interruption.
    if (current !== unread) this.mark(ref, { unread }).catch(() => {})
  }

  #notify(ref: SessionRef, sentence: MessageKey): void {
    const { data, preferences, machines, window } = this.#desktop
    if (!data.settings.value.notifications || !Notification.isSupported()) return
    const key = sessionKey(ref)
    // Linux reads a notification's body as markup, so the session's own words go in the title.
    const notification = new Notification({
      title: plainLine(machines.sessions.get(key)?.title ?? '', 80) || preferences.t('common.untitled'),
      body: preferences.t(sentence, { agent: preferences.agentName(ref.agent) }),
    })
    notification.on('click', () => window.showSession(ref))
    this.#withdraw(key)
    this.#notifications.set(key, notification)
    notification.show()
  }

  #withdraw(key: SessionKey): void {
    this.#notifications.get(key)?.close()
    this.#notifications.delete(key)
  }
}
