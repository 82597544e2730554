import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect } from 'react'
import { useEndRequests } from '../session/jump'

/** Within this many pixels of the end, the reader is following it. */
export const endThreshold = 24

/** Goes to the end at first and on request, and stays there when the composer grows and takes room away. */
export function useEnd(list: Virtualizer<HTMLDivElement, Element>): void {
  useLayoutEffect(() => {
    const element = list.scrollElement
    if (!element) return undefined
    list.scrollToEnd()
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
