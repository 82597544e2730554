/** What a host's events add up to. */
import type { HostEvent } from '../shared/ipc'
import type { LiveState } from '../shared/live'
import type { Presence } from '../shared/presence'
import { type SessionKey, type SessionSummary, sessionKey } from '../shared/session'
import { applyChange } from '../shared/state-change'

export class Mirror {
  readonly sessions = new Map<SessionKey, SessionSummary>()
  readonly states = new Map<SessionKey, LiveState>()
  readonly presences = new Map<SessionKey, Presence>()

  take({ name, payload }: HostEvent): void {
    if (name === 'sessions.patch') {
      for (const key of payload.removed) this.sessions.delete(key)
      for (const summary of payload.upserts) this.sessions.set(sessionKey(summary), summary)
    } else if (name === 'presence.changed') {
      for (const { key, presence } of payload) {
        if (presence) this.presences.set(key, presence)
        else this.presences.delete(key)
      }
    } else if (name === 'chat.changed') {
      const state = applyChange(this.states.get(payload.key), payload)
      if (state) this.states.set(payload.key, state)
      else this.states.delete(payload.key)
    }
  }
}
