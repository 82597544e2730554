import { useEffect, useState } from 'react'
import type { Place } from '../../shared/session'
import { usePreferences } from '../app/preferences'
import { recentFolders, useSessions } from '../app/sessions'

interface Recent {
  agent?: string
  /** Of every machine. */
  places: Place[]
}

const shownFolders = 30

/** Taken once there are sessions, and then kept: one that runs elsewhere must not change the folder under the user. */
export function useRecent(): Recent {
  const [recent, setRecent] = useState(recentNow)
  const found = recent.places.length > 0
  useEffect(() => (found ? undefined : useSessions.subscribe(() => setRecent(recentNow()))), [found])
  return recent
}

function recentNow(): Recent {
  const { agents } = usePreferences.getState()
  const sessions = [...useSessions.getState().byKey.values()].sort((a, b) => b.updatedAt - a.updatedAt)
  return {
    agent: sessions.find(({ agent }) => agents.some(({ id }) => id === agent))?.agent,
    places: [...Map.groupBy(sessions, ({ machine }) => machine)].flatMap(([machine, own]) =>
      recentFolders(own)
        .slice(0, shownFolders)
        .map((cwd) => ({ machine, cwd })),
    ),
  }
}
