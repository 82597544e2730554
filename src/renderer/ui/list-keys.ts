import type { KeyboardEvent } from 'react'

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }

/** The entry of a list that an arrow or page key moves to. Undefined for any other key. */
export function movedIndex(event: KeyboardEvent, index: number, count: number): number | undefined {
  const step = steps[event.key]
  if (!step || count === 0 || event.altKey || event.nativeEvent.isComposing) return undefined
  event.preventDefault()
  return Math.max(0, Math.min(count - 1, index + step))
}

/** Enter, unless it is confirming an input method's composition. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.nativeEvent.isComposing
}
