/** Items kept as one whole item a row, so that a long stream takes no more room than its text. */
import type { ChatStreamEvent, HistoryItem, PlanEntry, Usage } from '../../../shared/items'
import { combine, known, type Row, type RowId, rowId, rowOf } from '../../../shared/rows'

export class ItemRecord {
  readonly #rows = new Map<RowId, Row>()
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
