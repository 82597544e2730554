import { create } from 'zustand'
import type { ChannelState } from '../../shared/channel'
import { type SessionRef, sessionKey } from '../../shared/session'
import { applyChange, type StateChange } from '../../shared/state-change'

/** The attached sessions, by session key. */
export const useChannels = create<Record<string, ChannelState>>(() => ({}))

export function applyChannelChange(change: StateChange): void {
  const { [change.key]: before, ...others } = useChannels.getState()
  const state = applyChange(before, change)
  useChannels.setState(state ? { ...others, [change.key]: state } : others, true)
}

export function useChannel(ref: SessionRef | undefined): ChannelState | undefined {
  return useChannels((channels) => ref && channels[sessionKey(ref)])
}
