import type { Virtualizer } from '@tanstack/react-virtual'
import { type RefObject, useEffect, useEffectEvent } from 'react'
import { flushSync } from 'react-dom'
import { findRow } from '../../shared/fold'
import type { RowId } from '../../shared/rows'
import { type SessionRef, sessionKey } from '../../shared/session'
import { clearJump, type Target, useJump } from '../session/jump'
import { useView } from '../session/view'
import { afterPaint } from '../ui/after-paint'
import { type Entry, runHolding } from './entries'
import { markMatches, scrollWithin, targetElement } from './marks'
import { loadRow } from './nested-rows'
import { setOpened, useShowInjected } from './view-options'

/** The button that goes to the end lies over this much of the view. */
const coveredBottom = 56

/** Carries out jumps: loads the row, opens what hides it, scrolls to it, and marks the words that were sought. */
export function useJumps(
  session: SessionRef,
  list: Virtualizer<HTMLDivElement, Element>,
  scroller: RefObject<HTMLElement | null>,
  entries: () => Entry[],
): void {
  const key = sessionKey(session)
  const target = useJump((jump) => (jump.session === key ? jump.target : undefined))
  const currentEntries = useEffectEvent(entries)

  useEffect(() => {
    const container = scroller.current
    if (!target || !container) return undefined
    let current = true
    /** The row is drawn, and its exact place has yet to be brought into sight. */
    let arriving = false

    function mark() {
      if (!current || !container || !target) return
      const range = markMatches(container, target)
      const element = targetElement(container)
      if (!arriving || !element) return
      arriving = false
      if (range) scrollWithin(container, range)
      const place = (range ?? element).getBoundingClientRect()
      const view = container.getBoundingClientRect()
      if (place.top < view.top || (range ? place.bottom : place.top + 24) > view.bottom - coveredBottom)
        list.scrollToOffset(container.scrollTop + place.top - view.top - view.height / 3)
    }

    function arrive() {
      arriving = true
      mark()
    }

    async function go({ under = [], text }: Target, id: RowId) {
      await loadRow(session, id, under)
      if (!current || !container) return
      const top = under[0] ?? id
      flushSync(() => {
        if (findRow(useView.getState().transcript, top)?.type === 'injected') useShowInjected.setState(true)
      })
      flushSync(() => setOpened([runHolding(currentEntries(), top) ?? top, ...under, id], true))
      const index = currentEntries().findIndex((entry) => entry.key === top)
      // From one match to the next, the view moves no more than it has to. Rows are measured after the next frame.
      if (text && targetElement(container)) afterPaint(arrive)
      else if (index >= 0) list.scrollToIndex(index, { align: 'start', onSettled: arrive })
    }

    mark()
    if (target.rowId) void go(target, target.rowId)
    // Rows come and go as they scroll, and change as they are opened and coloured.
    const observer = new MutationObserver(() => {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(mark)
    })
    let frame = 0
    observer.observe(container, { childList: true, subtree: true, characterData: true })
    return () => {
      current = false
      observer.disconnect()
      CSS.highlights.clear()
    }
  }, [session, target, list, scroller])

  useEffect(
    () => () => {
      if (useJump.getState().session === key) clearJump()
    },
    [key],
  )
}
