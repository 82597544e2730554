/** How tall entries are taken to be until they are measured, and what happens when they turn out otherwise. */
import type { VirtualItem, Virtualizer } from '@tanstack/react-virtual'
import type { Entry } from './entries'
import type { Place } from './place'

export const paddingStart = 12

/** What was in sight at the reader's place has a known size. */
export function sizeOf(entry: Entry | undefined, place: Place | undefined): number {
  const seen = place?.rows.find(({ key }) => key === entry?.key)
  if (seen) return seen.size
  const row = entry && 'row' in entry ? entry.row : undefined
  if (row?.type === 'message') return 35 + Math.min(row.text.length / 3, 4000)
  return row?.type === 'user' ? 71 : 28
}

/** The offset of the reader's place, or else of the end. */
export function offsetOf(entries: readonly Entry[], place: Place | undefined): number {
  let offset = paddingStart
  for (const entry of entries) {
    const seen = place?.rows.find(({ key }) => key === entry.key)
    if (seen) return offset - seen.top
    offset += sizeOf(entry, undefined)
  }
  return offset
}

/**
 * Whether the list has to scroll to make up for a row's new size. A row that comes in from above only has an estimate, and
 * after a long step it is well inside the view by the time that it is measured.
 */
export function movesWhatIsRead(
  { key, start, end }: VirtualItem,
  _: number,
  list: Virtualizer<HTMLDivElement, Element>,
): boolean {
  const top = list.scrollOffset ?? 0
  if (list.itemSizeCache.has(key)) return end <= top
  return start < top + (list.scrollDirection === 'backward' ? (list.scrollRect?.height ?? 0) : 0)
}
