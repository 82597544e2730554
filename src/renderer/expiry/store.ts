import { create } from 'zustand'
import type { Expiring } from '../../shared/expiry'
import { type SessionKey, sessionKey, type SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { useSessions } from '../app/sessions'

interface Expiry extends Pick<Expiring, 'deadlines'> {
  byMachine: Record<string, Expiring>
  /** When the deadlines were last asked for. */
  lookedAt: number
  /** The sessions that the user has just pinned or found. The offer is about the first of them to go. */
  wanted: SessionKey[]
}

export const useExpiry = create<Expiry>(() => ({ deadlines: {}, byMachine: {}, lookedAt: 0, wanted: [] }))

const latest = new Map<string, number>()

export async function lookForExpiring(machine: string): Promise<void> {
  const own = (latest.get(machine) ?? 0) + 1
  latest.set(machine, own)
  const expiring = await call('expiry.list', { machine })
  if (own !== latest.get(machine)) return
  const byMachine = { ...useExpiry.getState().byMachine, [machine]: expiring }
  const deadlines = Object.fromEntries(Object.values(byMachine).flatMap((one) => Object.entries(one.deadlines)))
  useExpiry.setState({ byMachine, deadlines, lookedAt: Date.now() })
}

/** Offers to keep sessions longer, if one of these is about to be deleted. Call it after showing the session. */
export function offerToKeep(sessions: readonly SessionRef[]): void {
  useExpiry.setState(({ wanted }) => ({ wanted: [...wanted, ...sessions.map(sessionKey)] }))
}

/** Whether starting the agent could delete a session that the user is being offered to keep. */
export function useWouldDelete(machine: string, agent: string): boolean {
  return useExpiry(({ wanted, deadlines, lookedAt }) =>
    wanted.some((key) => {
      const session = useSessions.getState().byKey.get(key)
      return session?.machine === machine && session.agent === agent && (deadlines[key] ?? Infinity) <= lookedAt
    }),
  )
}
