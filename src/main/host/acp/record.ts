/** Items kept as one whole item a row, so that a long stream takes no more room than its text. */
import type { ChatStreamEvent, HistoryItem, PlanEntry, Usage } from '../../../shared/items'
import { combine, known, type Row, type RowId, rowId, rowOf } from '../../../shared/rows'

export class ItemRecord {
  #rows = new Map<RowId, Row>()
  #plan?: { type: 'plan'; entries: PlanEntry[] }
  #usage?: { type: 'usage' } & Usage

  add(items: readonly HistoryItem[]): void {
    for (const item of items) {
      const row = rowOf(item)
      if (row) {
        const earlier = this.#rows.get(rowId(row))
        this.#rows.set(rowId(row), earlier ? combine(earlier, row) : row)
      } else if (item.type === 'event' && item.parent === undefined) {
        if (item.event.type === 'plan') this.#plan = item.event
        if (item.event.type === 'usage') this.#usage = { ...this.#usage, ...known(item.event) }
      }
    }
  }

  row(id: RowId): Row | undefined {
    return this.#rows.get(id)
  }

  rows(): Row[] {
    return [...this.#rows.values()]
  }

  remove(ids: RowId[]): void {
    for (const id of ids) this.#rows.delete(id)
  }

  /** Whether the row had to move, since it stood before the other. */
  moveAfter(id: RowId, other: RowId): boolean {
    const entries = [...this.#rows]
    const [from = -1, to = -1] = [id, other].map((sought) => entries.findLastIndex(([key]) => key === sought))
    if (from < 0 || to < from) return false
    entries.splice(to, 0, ...entries.splice(from, 1))
    this.#rows = new Map(entries)
    return true
  }

  get items(): HistoryItem[] {
    const facts = [this.#plan, this.#usage].flatMap((event): HistoryItem[] => (event ? [{ type: 'event', event }] : []))
    return [...this.#rows.values().map(toItem), ...facts]
  }
}

function toItem(row: Row): HistoryItem {
  if (row.type === 'user') return row
  const { at, parent, continues: _, ...event } = { continues: false, ...row }
  return known({ type: 'event', at, parent, event: event satisfies ChatStreamEvent })
}
