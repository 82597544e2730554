import { create } from 'zustand'
import type { LiveState } from '../../shared/live'
import { type SessionRef, sessionKey } from '../../shared/session'
import { applyChange, type StateChange } from '../../shared/state-change'

/** The connected sessions, by session key. */
export const useLiveStates = create<Record<string, LiveState>>(() => ({}))

export function applyLiveChange(change: StateChange): void {
  const { [change.key]: before, ...others } = useLiveStates.getState()
  const state = applyChange(before, change)
  useLiveStates.setState(state ? { ...others, [change.key]: state } : others, true)
}

export function useLiveState(ref: SessionRef | undefined): LiveState | undefined {
  return useLiveStates((states) => ref && states[sessionKey(ref)])
}
