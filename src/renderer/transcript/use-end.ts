import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef } from 'react'
import { useEndRequests } from '../session/jump'
import { useView } from '../session/view'

/** Within this many pixels of the end, the reader is following it. */
export const endThreshold = 24

/** Goes to the end on request, and stays there when the composer grows and takes room away. */
export function useEnd(list: Virtualizer<HTMLDivElement, Element>, lastKey: string | undefined): void {
  // The list follows rows that are added or grow, but not a last row that is swapped, as a draft is for its message.
  const wasFollowing = useRef(false)
  useLayoutEffect(() => useView.subscribe(() => (wasFollowing.current = list.isAtEnd())), [list])
  useLayoutEffect(() => {
    if (wasFollowing.current) list.scrollToEnd()
    wasFollowing.current = false
  }, [list, lastKey])

  useLayoutEffect(() => {
    const element = list.scrollElement
    if (!element) return undefined
    let height = element.clientHeight
    const observer = new ResizeObserver(() => {
      const wasAtEnd = element.scrollHeight - element.scrollTop - height <= endThreshold
      height = element.clientHeight
      if (wasAtEnd) list.scrollToEnd()
    })
    observer.observe(element)
    const unsubscribe = useEndRequests.subscribe(() => list.scrollToEnd())
    return () => {
      observer.disconnect()
      unsubscribe()
    }
  }, [list])
}
