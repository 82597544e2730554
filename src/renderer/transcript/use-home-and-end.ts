import type { Virtualizer } from '@tanstack/react-virtual'
import { type RefObject, useEffect } from 'react'
import { loadOlder } from '../session/view'

/** The browser's own Home would stop at the start of what is loaded. */
export function useHomeAndEnd(
  list: Virtualizer<HTMLDivElement, Element>,
  scroller: RefObject<HTMLElement | null>,
): void {
  useEffect(() => {
    const element = scroller.current
    if (!element) return undefined
    const listening = new AbortController()
    const { signal } = listening
    /** The key press that is waiting for history. Whatever the reader does next calls it off. */
    let waiting: Event | undefined

    async function goHome(event: Event): Promise<void> {
      waiting = event
      const calledOff = () => waiting !== event || signal.aborted
      await loadOlder(calledOff)
      requestAnimationFrame(() => calledOff() || list.scrollToOffset(0))
    }

    function onKeyDown(event: KeyboardEvent): void {
      waiting = undefined
      const key = event.metaKey ? { ArrowUp: 'Home', ArrowDown: 'End' }[event.key] : event.key
      if (event.shiftKey || event.altKey || (key !== 'Home' && key !== 'End')) return
      event.preventDefault()
      // The row that has the focus is about to go.
      element?.focus()
      if (key === 'Home') void goHome(event)
      else list.scrollToEnd()
    }

    element.addEventListener('keydown', onKeyDown, { signal })
    for (const name of ['wheel', 'pointerdown'])
      element.addEventListener(name, () => (waiting = undefined), { signal, passive: true })
    return () => listening.abort()
  }, [list, scroller])
}
