import { type RefObject, useLayoutEffect, useState } from 'react'

/** About a line, with its padding. */
const legiblePixels = 28
const thresholds = Array.from({ length: 101 }, (_, step) => step / 100)

/** Whether enough of an element to read is on screen, within all that scrolls around it. */
export function useInSight(target: RefObject<HTMLElement | null>): boolean {
  const [inSight, setInSight] = useState(false)
  useLayoutEffect(() => {
    const element = target.current
    if (!element) return undefined
    const observer = new IntersectionObserver(
      (entries) => {
        const shown = entries.at(-1)?.intersectionRect.height ?? 0
        setInSight(shown + 1 >= Math.min(legiblePixels, element.scrollHeight))
      },
      { threshold: thresholds },
    )
    // It reports a change of the share in sight, and all of nothing is the same share as all of many lines.
    const sizes = new ResizeObserver(() => {
      observer.unobserve(element)
      observer.observe(element)
    })
    observer.observe(element)
    sizes.observe(element)
    return () => {
      sizes.disconnect()
      observer.disconnect()
    }
  }, [target])
  return inSight
}
