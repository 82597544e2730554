/** Choosing lines: by a click or a drag on their numbers, or with a cursor that the keyboard moves. */
import { type KeyboardEvent, type PointerEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { ReviewedFile } from '../../shared/ipc/review'
import type { Layout } from './options'
import type { Row, Side } from './rows'
import { locate, type Selected, type Selection } from './selection'

interface Options {
  rows: readonly Row[]
  layout: Layout
  firstInSight(): number
  scrollTo(index: number, align: 'auto' | 'start'): void
  comment(selected: Selected): void
  setOpen(file: ReviewedFile, open: boolean): void
  toggleViewed(file: ReviewedFile): void
}

export function useSelecting({ rows, layout, firstInSight, scrollTo, comment, setOpen, toggleViewed }: Options) {
  const [selection, setSelection] = useState<Selection>()
  const selected = useMemo(() => locate(rows, selection, layout), [rows, selection, layout])
  const dragging = useRef(false)

  /** A selection stays within one file's lines. */
  function select(index: number, side: Side, extend: boolean): void {
    const row = rows[index]
    const from = selected && rows[selected.head]
    if (!row) return
    const grows =
      extend && selection && row.type === 'lines' && from?.type === 'lines' && from.file.path === row.file.path
    if (grows) setSelection({ ...selection, head: row.key })
    else setSelection({ anchor: row.key, head: row.key, side })
  }

  const onRelease = useEffectEvent(() => {
    if (dragging.current && selected) comment(selected)
    dragging.current = false
  })
  useEffect(() => {
    const release = () => onRelease()
    addEventListener('pointerup', release)
    return () => removeEventListener('pointerup', release)
  }, [])

  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    const { index, side, inGutter } = placeOf(event)
    if (event.button !== 0 || !side) return
    // Side by side, text is selected in one column only.
    event.currentTarget.dataset.copying = layout === 'split' ? side : ''
    if (!inGutter) return setSelection(undefined)
    // An open comment keeps the focus until the release, since closing it would move the lines under the pointer.
    event.preventDefault()
    dragging.current = true
    select(index, side, event.shiftKey)
  }

  function onPointerMove(event: PointerEvent): void {
    if (!dragging.current || !selected) return
    const { index, side } = placeOf(event)
    const isSameFile = rows[index]?.file.path === rows[selected.head]?.file.path
    if (side && isSameFile && index !== selected.head) select(index, side, true)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event
    if (event.target !== event.currentTarget || altKey || ctrlKey || metaKey) return
    const at = selected?.head ?? firstInSight()
    const side = selected?.side ?? 'new'
    const row = rows[at]
    if (!row) return
    const go = (step: number, isStop: (row: Row) => boolean, align: 'auto' | 'start' = 'auto') => {
      let index = selected || align === 'start' ? at + step : at
      for (let next = rows[index]; next && !isStop(next); next = rows[index]) index += step
      if (!rows[index] || (shiftKey && selected && rows[index]?.type === 'file')) return
      select(index, side, shiftKey)
      scrollTo(index, align)
    }
    const isLineOrFile = (other: Row) => other.type === 'file' || (other.type === 'lines' && other[side] !== undefined)
    const isFile = (other: Row) => other.type === 'file'
    const turn = (to: Side) =>
      row.type === 'file' ? setOpen(row.file, to === 'new') : selection && setSelection({ ...selection, side: to })
    const act = () => (row.type === 'file' ? setOpen(row.file, !row.open) : selected && comment(selected))
    const action = {
      ArrowDown: () => go(1, isLineOrFile),
      ArrowUp: () => go(-1, isLineOrFile),
      ArrowLeft: () => turn('old'),
      ArrowRight: () => turn('new'),
      n: () => go(1, isFile, 'start'),
      p: () => go(-1, isFile, 'start'),
      v() {
        select(
          rows.findLastIndex((other, index) => index <= at && isFile(other)),
          side,
          false,
        )
        toggleViewed(row.file)
      },
      Enter: act,
      c: act,
      Escape: selection && (() => setSelection(undefined)),
    }[key]
    if (!action) return
    event.preventDefault()
    action()
  }

  return { selected, handlers: { onPointerDown, onPointerMove, onKeyDown } }
}

function placeOf({ target }: PointerEvent): { index: number; side?: Side; inGutter: boolean } {
  const around = (selector: string) => (target instanceof Element ? target.closest<HTMLElement>(selector) : null)
  return {
    index: Number(around('[data-index]')?.dataset.index),
    side: around('[data-side]')?.dataset.side as Side | undefined,
    inGutter: around('[data-gutter]') !== null,
  }
}
