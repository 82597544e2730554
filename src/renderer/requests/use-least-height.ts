import { type RefObject, useLayoutEffect, useState } from 'react'

/** About three lines. */
const leastPixels = 64

/** How low a card may get and still show some of its details. CSS cannot tell, since its buttons wrap. */
export function useLeastHeight(details: RefObject<HTMLElement | null>): number | undefined {
  const [height, setHeight] = useState<number>()
  useLayoutEffect(() => {
    const element = details.current
    const [card, content] = [element?.parentElement, element?.firstElementChild]
    if (!card || !content) return undefined
    const fixed = [...card.children].filter((part) => part !== element)
    const sizes = new ResizeObserver(() => {
      const least = 2 * card.clientTop + Math.min(leastPixels, content.clientHeight)
      setHeight(fixed.reduce((sum, part) => sum + part.clientHeight, least))
    })
    for (const part of [...fixed, content]) sizes.observe(part)
    return () => sizes.disconnect()
  }, [details])
  return height
}
