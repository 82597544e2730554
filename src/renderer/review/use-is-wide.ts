import { type RefCallback, useCallback, useState } from 'react'

/** Whether the element that gets the ref is at least this wide. It is known before the first paint. */
export function useIsWide(width: number): [RefCallback<HTMLElement>, boolean] {
  const [isWide, setIsWide] = useState(false)
  const measure = useCallback(
    (element: HTMLElement | null) => {
      if (!element) return undefined
      const look = () => setIsWide(element.offsetWidth >= width)
      const observer = new ResizeObserver(look)
      observer.observe(element)
      look()
      return () => observer.disconnect()
    },
    [width],
  )
  return [measure, isWide]
}
