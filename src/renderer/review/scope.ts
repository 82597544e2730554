/** What Changes compares, for each session. */
import { create } from 'zustand'
import type { ChangeScope } from '../../shared/ipc/review'
import { type SessionKey, sessionKey, type SessionRef } from '../../shared/session'
import { showTab } from '../app/navigation'

/** One of git's scopes, or the edits in the session's log. */
export type Choice = ChangeScope | { kind: 'log' }

interface Scopes {
  chosen: Record<SessionKey, Choice>
  /** A file to scroll to, once it is listed. */
  wanted?: { path: string }
}

export const useScopes = create<Scopes>(() => ({ chosen: {} }))

/** Opens Changes for the session in view. `path` is from the repository's root. */
export function showChanges(session: SessionRef, scope: Choice, path?: string): void {
  useScopes.setState(({ chosen }) => ({
    chosen: { ...chosen, [sessionKey(session)]: scope },
    wanted: path === undefined ? undefined : { path },
  }))
  showTab('changes')
}
