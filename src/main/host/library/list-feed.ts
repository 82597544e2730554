/**
 * Passes list patches on to a listener, across restarts of their source.
 * Rows stay while a new source loads, and those that it does not bring back are removed once it is complete.
 */
import { type ListPatch, type SessionKey, sessionKey } from '../../../shared/session'

export function acrossRestarts(listener: (patch: ListPatch) => void) {
  const known = new Set<SessionKey>()
  let unconfirmed = new Set<SessionKey>()
  return {
    restarted(): void {
      unconfirmed = new Set(known)
    },
    take(patch: ListPatch): void {
      for (const key of patch.upserts.map(sessionKey)) {
        known.add(key)
        unconfirmed.delete(key)
      }
      const removed = patch.complete ? [...patch.removed, ...unconfirmed] : patch.removed
      if (patch.complete) unconfirmed.clear()
      for (const key of removed) known.delete(key)
      listener({ ...patch, removed })
    },
  }
}
