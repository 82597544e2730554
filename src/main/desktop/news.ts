/** Decides what is worth a notification: each wait and each end of a turn once, if it lasts and the user is not looking. */
import type { Presence, PresenceChange } from '../../shared/presence'
import type { SessionKey } from '../../shared/session'

/** A user who is at that terminal has answered by then, or has gone on. */
export const graceMs = 5000

export type NewsKind = 'waiting' | 'failed' | 'finished' | 'endedEarly'

interface Audience {
  isInView(key: SessionKey): boolean
  tell(presence: Presence, kind: NewsKind): void
  /** What was told no longer holds. */
  withdraw(key: SessionKey): void
}

export class News {
  readonly #audience: Audience
  readonly #launchedAt = Date.now()
  readonly #latest = new Map<SessionKey, { kind: NewsKind; since: number; timer?: NodeJS.Timeout; isDone: boolean }>()

  constructor(audience: Audience) {
    this.#audience = audience
  }

  take({ key, presence }: PresenceChange): void {
    const earlier = this.#latest.get(key)
    const kind = presence && kindOf(presence)
    if (kind && kind === earlier?.kind && presence.since === earlier.since) return
    clearTimeout(earlier?.timer)
    if (earlier?.kind === 'waiting' || presence?.status === 'working') this.#audience.withdraw(key)
    // It may only be out of sight, while a link is down.
    if (!kind && !earlier?.isDone) this.#latest.delete(key)
    if (!kind) return
    const tell = () => {
      latest.isDone = true
      if (!this.#audience.isInView(key)) this.#audience.tell(presence, kind)
    }
    const isDue =
      presence.since >= this.#launchedAt && presence.program?.kind !== 'script' && !this.#audience.isInView(key)
    const timer = isDue ? setTimeout(tell, presence.program ? graceMs : 0) : undefined
    const latest = { kind, since: presence.since, timer, isDone: !isDue }
    this.#latest.set(key, latest)
  }
}

function kindOf({ status, outcome }: Presence): NewsKind | undefined {
  if (status === 'waiting' || status === 'failed') return status
  if (outcome === undefined || outcome === 'cancelled') return undefined
  return outcome === 'completed' ? 'finished' : 'endedEarly'
}
