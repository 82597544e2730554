import type { Virtualizer } from '@tanstack/react-virtual'
import { type RefObject, useEffect, useEffectEvent, useRef } from 'react'
import { flushSync } from 'react-dom'
import { findRow } from '../../shared/fold'
import { type SessionRef, sessionKey } from '../../shared/session'
import { clearJump, type Target, useJump } from '../session/jump'
import { loadOlder, useView } from '../session/view'
import { type Entry, runHolding } from './entries'
import { markMatches, rowElement } from './marks'
import { setOpened, useShowInjected } from './view-options'

/** Carries out jumps: loads the row, opens what hides it, scrolls to it, and marks the words that were sought. */
export function useJumps(
  session: SessionRef,
  list: Virtualizer<HTMLDivElement, Element>,
  scroller: RefObject<HTMLElement | null>,
  entries: () => Entry[],
): void {
  const key = sessionKey(session)
  const target = useJump((jump) => (jump.session === key ? jump.target : undefined))
  /** The target whose exact place has yet to be brought into view. */
  const arriving = useRef<Target>(undefined)
  const currentEntries = useEffectEvent(entries)

  useEffect(() => {
    const container = scroller.current
    if (!target || !container) return undefined
    const top = target.under?.[0] ?? target.rowId
    let current = true

    function mark() {
      if (!current || !container || !target) return
      const range = markMatches(container, target)
      const element = rowElement(container, target.rowId)
      if (arriving.current !== target || !element) return
      arriving.current = undefined
      const { top: place } = (range ?? element).getBoundingClientRect()
      const view = container.getBoundingClientRect()
      if (place < view.top || place > view.bottom - 80)
        list.scrollToOffset(container.scrollTop + place - view.top - view.height / 3)
    }

    void loadOlder(top).then(() => {
      if (!current) return
      flushSync(() => {
        if (findRow(useView.getState().transcript, top)?.type === 'injected') useShowInjected.setState(true)
      })
      flushSync(() =>
        setOpened([runHolding(currentEntries(), top) ?? top, ...(target.under ?? []), target.rowId], true),
      )
      const index = currentEntries().findIndex((entry) => entry.key === top)
      if (index < 0) return
      list.scrollToIndex(index, {
        align: 'start',
        onSettled: () => {
          arriving.current = target
          mark()
        },
      })
    })

    // Rows come and go as they scroll, and a subagent's arrive late.
    let frame = 0
    const observer = new MutationObserver(() => {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(mark)
    })
    observer.observe(container, { childList: true, subtree: true, characterData: true })
    return () => {
      current = false
      observer.disconnect()
      CSS.highlights.clear()
    }
  }, [target, list, scroller])

  useEffect(
    () => () => {
      if (useJump.getState().session === key) clearJump()
    },
    [key],
  )
}
