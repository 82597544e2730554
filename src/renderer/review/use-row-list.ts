/** Draws only the rows in sight, and keeps the reader's place while rows come and go. */
import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useLayoutEffect, useMemo, useRef } from 'react'
import type { Row } from './rows'

const lineHeight = 19
const headerHeight = 36

export function heightOf(row: Row | undefined): number {
  if (row?.type === 'note') return row.note === 'loading' ? (row.file.added + row.file.removed + 8) * lineHeight : 44
  return { file: headerHeight, gap: 26, comment: 104, lines: lineHeight }[row?.type ?? 'lines']
}

/** The row at `kept` stays mounted out of sight, since it has the focus. */
export function useRowList(rows: readonly Row[], scroller: HTMLElement | null, kept: number) {
  const headers = useMemo(() => rows.flatMap((row, index) => (row.type === 'file' ? index : [])), [rows])
  const headerOf = useCallback((index: number) => headers.findLast((header) => header <= index) ?? 0, [headers])
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => heightOf(rows[index]),
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = new Set([
          headerOf(range.startIndex),
          ...defaultRangeExtractor(range),
          ...(kept < 0 ? [] : [kept]),
        ])
        return [...indexes].sort((a, b) => a - b)
      },
      [headerOf, kept],
    ),
    // For the rows that are drawn before the list is shown.
    initialRect: { width: 0, height: innerHeight / 2 },
    overscan: 4,
    scrollPaddingStart: headerHeight,
    scrollPaddingEnd: lineHeight,
  })

  const place = useRef<{ row: Row; below: number }>(undefined)
  const drawn = useRef(rows)
  function notePlace(): void {
    const top = scroller?.scrollTop ?? 0
    const item = top > 0 ? list.getVirtualItemForOffset(top) : undefined
    const row = item && drawn.current[item.index]
    place.current = row && { row, below: top - item.start }
  }
  useLayoutEffect(() => {
    // There is none behind another tab, where rows can come and go too.
    if (!scroller) return
    if (drawn.current !== rows && place.current) {
      const { row, below } = place.current
      const same = rows.findIndex(({ key }) => key === row.key)
      const index = same < 0 ? rows.findIndex(({ file }) => file.path === row.file.path) : same
      const start = list.measurementsCache[index]?.start
      const top = start === undefined ? scroller.scrollTop : start + (same < 0 ? 0 : below)
      if (Math.abs(top - scroller.scrollTop) >= 1) scroller.scrollTo({ top })
    }
    drawn.current = rows
    notePlace()
  })

  function scrollTo(index: number, align: 'auto' | 'start'): void {
    // A header goes to the very top, where the padding keeps other rows clear of one.
    if (align === 'start') scroller?.scrollTo({ top: list.measurementsCache[index]?.start })
    else list.scrollToIndex(index)
    notePlace()
  }

  return { list, stuck: headerOf(list.range?.startIndex ?? 0), scrollTo, onScroll: notePlace }
}
