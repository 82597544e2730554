/** An agent whose adapter dies can log the turn as one that the user stopped. Rejoin knows better, for as long as it runs. */
import type { HistoryItem } from '../../../shared/items'
import { type SessionKey, type SessionRef, sessionKey } from '../../../shared/session'

export class CrashedTurns {
  /** The ids of their logged results. */
  readonly #results = new Map<SessionKey, Set<string>>()

  note(ref: SessionRef, resultId: string): void {
    const key = sessionKey(ref)
    this.#results.set(key, (this.#results.get(key) ?? new Set<string>()).add(resultId))
  }

  correct<Page extends { items: HistoryItem[] }>(ref: SessionRef, page: Page): Page {
    const ids = this.#results.get(sessionKey(ref))
    if (!ids) return page
    const items = page.items.map((item): HistoryItem => {
      if (item.type !== 'event' || item.event.type !== 'turn_result' || !ids.has(item.event.id)) return item
      return { ...item, event: { ...item.event, stopReason: 'interrupted' } }
    })
    return { ...page, items }
  }
}
