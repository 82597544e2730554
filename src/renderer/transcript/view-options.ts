/** How the reader wants the transcript shown. It lives outside the rows, which come and go as they scroll. */
import { create } from 'zustand'

export const useShowInjected = create(() => false)

/** What the reader has opened or closed in the session in view, by entry key. */
export const useOpened = create<ReadonlyMap<string, boolean>>(() => new Map())

export function setOpened(keys: string[], open: boolean): void {
  useOpened.setState((opened) => new Map([...opened, ...keys.map((key) => [key, open] as const)]), true)
}
