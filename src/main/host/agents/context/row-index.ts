/** One line for each message of a log, and where to read all of it again. No message is kept whole. */
import type { Excerpt, Producer } from '../../../../shared/inspector/facts'
import type { Cursor } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import { known, type Row, type RowId, rowId } from '../../../../shared/rows'
import { visibleTexts } from '../../../../shared/visible-text'

interface Entry extends Excerpt {
  /** The starts of the batches that hold the row's first and last parts. Undefined is the start of the log. */
  first: Cursor | undefined
  last: Cursor | undefined
}

/** About as much as a line on screen shows. A long log has hundreds of thousands of these. */
const excerptLength = 100

export class RowIndex {
  readonly #entries = new Map<string, Entry>()
  readonly #producers = new Map<string, { ids: RowId[]; characters: number }>()

  /** Gives whether the row is new. */
  add(row: Row, batch: Cursor | undefined): boolean {
    const id = rowId(row)
    const earlier = this.#entries.get(id)
    const entry = earlier ?? { id, type: row.type, label: undefined, text: '', first: batch, last: batch }
    entry.last = batch
    entry.label ??= row.type === 'injected' ? row.producer : row.type === 'tool_call' ? row.name : undefined
    entry.text ||= oneLine(
      (row.type === 'injected' ? withoutTag(row.text) : visibleTexts(row, true)[0]) ?? '',
      excerptLength,
    )
    if (earlier) return false
    this.#entries.set(id, entry)
    if (row.type === 'injected') {
      const producer = this.#producers.get(row.producer) ?? { ids: [], characters: 0 }
      producer.ids.push(id)
      producer.characters += row.text.length
      this.#producers.set(row.producer, producer)
    }
    return true
  }

  excerpts(ids: readonly RowId[]): Excerpt[] {
    return ids
      .flatMap((id) => this.#entries.get(id) ?? [])
      .map(({ id, type, label, text }) => known({ id, type, label, text }))
  }

  batchesOf(id: string): (Cursor | undefined)[] {
    const entry = this.#entries.get(id)
    return entry ? [...new Set([entry.first, entry.last])] : []
  }

  /** Those that said most come first. */
  producers(): Producer[] {
    return [...this.#producers]
      .map(([name, { ids, characters }]) => ({ name, messages: ids.length, characters }))
      .sort((a, b) => b.characters - a.characters)
  }

  injectedBy(producer: string): Excerpt[] {
    return this.excerpts(this.#producers.get(producer)?.ids ?? [])
  }
}

/** Most injected texts open with the same wrapper, which tells them apart least. */
function withoutTag(text: string): string {
  return text.replace(/^\s*<[\w -]{1,40}>/, '')
}
