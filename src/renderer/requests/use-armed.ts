/**
 * Keeps a key or click that was meant for something else from answering a request.
 *
 * A request's buttons work only once they have been in plain view, and in one place, for a moment. The moment starts
 * again when they move, when a dialog or another window uncovers them, and whenever the user types elsewhere.
 */
import { type RefObject, useLayoutEffect, useState } from 'react'
import { useNavigation } from '../app/navigation'

const settleMs = 500

export function useArmed(buttons: RefObject<HTMLElement | null>): boolean {
  const [armed, setArmed] = useState(false)
  useLayoutEffect(() => {
    const element = buttons.current
    if (!element) return undefined
    let timer = setTimeout(() => setArmed(true), settleMs)
    const restart = () => {
      setArmed(false)
      clearTimeout(timer)
      timer = setTimeout(() => setArmed(true), settleMs)
    }

    // Nothing reports that an element has moved, but it moves only when something around it changes size.
    const placeNow = () => JSON.stringify(element.getBoundingClientRect())
    let place = placeNow()
    const sizes = new ResizeObserver(() => {
      if (place !== (place = placeNow())) restart()
    })
    for (let box = element.parentElement; box; box = box.parentElement) {
      for (const child of box.children) sizes.observe(child)
    }

    const listening = new AbortController()
    const options = { signal: listening.signal, capture: true }
    const elsewhere = ({ target }: Event) => !(target instanceof Node && element.parentElement?.contains(target))
    addEventListener('input', (event) => elsewhere(event) && restart(), options)
    addEventListener('keydown', (event) => event.key === 'Tab' && elsewhere(event) && restart(), options)
    addEventListener('beforetoggle', (event) => elsewhere(event) && restart(), options)
    addEventListener('focus', (event) => event.target === window && restart(), options)
    const unsubscribe = useNavigation.subscribe(restart)
    return () => {
      clearTimeout(timer)
      sizes.disconnect()
      listening.abort()
      unsubscribe()
    }
  }, [buttons])
  return armed
}
