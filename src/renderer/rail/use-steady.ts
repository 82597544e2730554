/** Rows do not move under the pointer. A change that would move the one that it is on waits until it has left. */
import { useEffect, useState } from 'react'
import { activeGroup, type RailEntry } from './entries'

export function heightOf(entry: RailEntry | undefined): number {
  if (entry?.kind === 'session') return entry.group === activeGroup ? 46 : 28
  return entry?.kind === 'group' ? 32 : 26
}

/** `pointAt` takes the key of the row under the pointer, or nothing to let the rows move. */
export function useSteady(latest: RailEntry[]): { entries: RailEntry[]; pointAt(key?: string): void } {
  const [pointed, pointAt] = useState<string>()
  const [shown, setShown] = useState(latest)
  const mayMove = pointed === undefined || placeOf(pointed, latest) === placeOf(pointed, shown)
  if (mayMove && shown !== latest) setShown(latest)

  // Whoever types, or works in another window, is not aiming at a row.
  useEffect(() => {
    const listening = new AbortController()
    const { signal } = listening
    addEventListener('blur', () => pointAt(undefined), { signal })
    addEventListener('keydown', ({ key }) => /^(Shift|Control|Meta)$/.test(key) || pointAt(undefined), {
      signal,
      capture: true,
    })
    // After React has heard of it, or the field would be drawn anew with its old text.
    addEventListener('input', () => pointAt(undefined), { signal })
    return () => listening.abort()
  }, [])

  return { entries: mayMove ? latest : shown, pointAt }
}

function placeOf(key: string, entries: readonly RailEntry[]): string | undefined {
  let top = 0
  for (const entry of entries) {
    if (entry.key === key) return `${top} ${heightOf(entry)}`
    top += heightOf(entry)
  }
  return undefined
}
