import { create } from 'zustand'
import type { Expiring } from '../../shared/expiry'
import { type SessionKey, sessionKey, type SessionRef, thisMachine } from '../../shared/session'
import { call } from '../app/ipc'

interface Expiry extends Expiring {
  /** When the deadlines were last asked for. */
  lookedAt: number
  /** The sessions that the user has just pinned or found. The offer is about the first of them to go. */
  wanted: SessionKey[]
}

export const useExpiry = create<Expiry>(() => ({ deadlines: {}, policies: {}, lookedAt: 0, wanted: [] }))

let latest = 0

export async function lookForExpiring(): Promise<void> {
  const own = ++latest
  const expiring = await call('expiry.list', { machine: thisMachine })
  if (own === latest) useExpiry.setState({ ...expiring, lookedAt: Date.now() })
}

/** Offers to keep sessions longer, if one of these is about to be deleted. Call it after showing the session. */
export function offerToKeep(sessions: readonly SessionRef[]): void {
  useExpiry.setState({ wanted: sessions.map(sessionKey) })
}
