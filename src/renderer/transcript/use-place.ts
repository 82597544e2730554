import type { Virtualizer } from '@tanstack/react-virtual'
import { useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { Row } from '../../shared/rows'
import type { SessionKey } from '../../shared/session'
import type { Entry } from './entries'
import { anchorOf, type Place, placeOf, setPlace } from './place'
import { endThreshold } from './use-end'

type List = Virtualizer<HTMLDivElement, Element>

/** Starts at the reader's place, and keeps note of it. Gives the function to call on scrolling. */
export function usePlace(
  session: SessionKey,
  list: List,
  at: (index: number) => Entry | undefined,
  keyAt: (index: number) => string | number,
): () => void {
  const noted = useRef<Place>(undefined)

  function note(): void {
    const top = list.scrollOffset ?? 0
    const inSight = list.getVirtualItems().filter(({ end }) => end > top)
    if (!inSight[0]) return
    noted.current = {
      rows: inSight.map(({ key, start, size }) => ({ key: String(key), top: start - top, size })),
      anchor:
        anchorOf(rowsUpFrom(inSight[0].index, at)) ?? anchorOf(inSight.flatMap(({ index }) => rowOf(at(index)) ?? [])),
      following: list.isAtEnd(endThreshold),
    }
    setPlace(session, noted.current)
  }

  // The list itself holds on to the top entry as others come and go, so it only needs help if that one is gone.
  const settle = useEffectEvent((keyOf: typeof keyAt) => {
    const place = noted.current ?? placeOf(session)
    const top = place?.rows[0]?.key
    if (noted.current && list.getVirtualItems().some(({ key }) => key === top)) return
    const indexes = new Map(Array.from({ length: list.options.count }, (_, index) => [keyOf(index), index]))
    if (noted.current && top !== undefined && indexes.has(top)) return
    const row = place?.following ? undefined : place?.rows.find(({ key }) => indexes.has(key))
    const start = row && list.measurementsCache[indexes.get(row.key) ?? -1]?.start
    if (row && start !== undefined) list.scrollToOffset(start - row.top)
    else list.scrollToEnd()
  })
  useLayoutEffect(() => settle(keyAt), [keyAt])
  useLayoutEffect(note)
  return note
}

function rowOf(entry: Entry | undefined): Row | undefined {
  return entry && ('run' in entry ? entry.run[0] : entry.row)
}

function* rowsUpFrom(index: number, at: (index: number) => Entry | undefined): Generator<Row> {
  for (let above = index; above >= 0; above--) {
    const row = rowOf(at(above))
    if (row) yield row
  }
}
