/** A commit message outlasts its dialog and a restart, since a hook may ask for more work first. */
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** By session key. */
const useMessages = create(persist((): Record<string, string> => ({}), { name: 'commit-messages' }))

export function useCommitMessage(key: string): string {
  return useMessages((messages) => messages[key] ?? '')
}

export function setCommitMessage(key: string, message: string): void {
  const { [key]: _, ...others } = useMessages.getState()
  useMessages.setState(message ? { ...others, [key]: message } : others, true)
}
