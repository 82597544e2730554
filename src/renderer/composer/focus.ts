/** The message box takes focus only when it is asked to, so that moving through the rail keeps focus in the rail. */
import { type RefObject, useEffect } from 'react'
import { create } from 'zustand'
import { caretToEnd } from '../ui/caret'

const useWanted = create<{ key?: string }>(() => ({}))

/** Puts the caret in the box of this draft, or of the comment with this id, now or as soon as it is on screen. */
export function focusBox(key: string): void {
  useWanted.setState({ key })
}

export function useBoxFocus(key: string, box: RefObject<HTMLTextAreaElement | null>): void {
  useEffect(() => {
    const take = () => {
      if (useWanted.getState().key !== key) return
      useWanted.setState({}, true)
      box.current?.focus()
    }
    caretToEnd(box.current)
    take()
    return useWanted.subscribe(take)
  }, [key, box])
}
