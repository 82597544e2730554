/** How the reader wants the transcript shown. It lives outside the rows, which come and go as they scroll. */
import { create } from 'zustand'

export const useShowInjected = create(() => false)

/** What the reader has opened or closed in the session in view, by entry key. */
export const useOpened = create<ReadonlyMap<string, boolean>>(() => new Map())

export function setOpened(keys: string[], open: boolean): void {
  useOpened.setState((opened) => new Map([...opened, ...keys.map((key) => [key, open] as const)]), true)
}

/** Where each subagent's rows start to show, by its session or else its call: at an entry, or a number of entries before it. */
export const useFirstShown = create<ReadonlyMap<string, { key: string; earlier: number }>>(() => new Map())

export function setFirstShown(subagent: string, key: string, earlier = 0): void {
  useFirstShown.setState((shown) => new Map(shown).set(subagent, { key, earlier }), true)
}
