/** What the last few sessions showed when they were released, in memory, for an agent that must connect to tell. */
import type { HistoryItem } from '../../../shared/items'
import { type SessionKey, sessionKey, type SessionRef, type SessionSummary } from '../../../shared/session'
import { limits } from '../limits'

export class RecentHistories {
  readonly #histories = new Map<SessionKey, { record: { items: HistoryItem[] }; at: number }>()

  keep(ref: SessionRef, record: { items: HistoryItem[] }): void {
    this.#histories.delete(sessionKey(ref))
    this.#histories.set(sessionKey(ref), { record, at: Date.now() })
    for (const key of [...this.#histories.keys()].slice(0, -limits.recentHistories)) this.#histories.delete(key)
  }

  /** Undefined for a session that has gone on elsewhere since. */
  of(session: SessionSummary): HistoryItem[] | undefined {
    const kept = this.#histories.get(sessionKey(session))
    // An agent may write to a session as it exits.
    return kept && session.updatedAt <= kept.at + limits.release ? kept.record.items : undefined
  }
}
