import { create } from 'zustand'
import type { Presence, PresenceChange } from '../../shared/presence'

/** What the live sessions are doing, by session key. It is kept apart from the list, which is long and slow to sort. */
export const usePresences = create<Record<string, Presence>>(() => ({}))

export function applyPresenceChanges(changes: PresenceChange[]): void {
  const presences = { ...usePresences.getState() }
  for (const { key, presence } of changes) {
    if (presence) presences[key] = presence
    else delete presences[key]
  }
  usePresences.setState(presences, true)
}

export function usePresence(key: string): Presence | undefined {
  return usePresences((presences) => presences[key])
}
