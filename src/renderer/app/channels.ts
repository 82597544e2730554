import { create } from 'zustand'
import type { ChannelState } from '../../shared/channel'
import type { ChatEvents } from '../../shared/ipc/chat'
import { type SessionRef, sessionKey } from '../../shared/session'

/** The attached sessions, by session key. */
export const useChannels = create<Record<string, ChannelState>>(() => ({}))

export function applyChannelState({ key, state }: ChatEvents['chat.state']): void {
  const { [key]: _, ...others } = useChannels.getState()
  useChannels.setState(state ? { ...others, [key]: state } : others, true)
}

export function useChannel(ref: SessionRef | undefined): ChannelState | undefined {
  return useChannels((channels) => ref && channels[sessionKey(ref)])
}
