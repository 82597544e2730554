/**
 * One session's visible text, packed for scanning again and again. It lies outside the JavaScript heap, twice: in one
 * case for a fast byte search, and as written for checking and quoting what that finds.
 */
import type { Row } from '../../../shared/rows'
import type { SearchMatch } from '../../../shared/search'
import { visibleTexts } from '../../../shared/visible-text'
import { type Place, placer, snippetOf } from './matches'

/** Texts that match in any case are equal in this form. Lowering first joins pairs such as ẞ and ß. */
export function caseless(text: string): Buffer {
  return Buffer.from(text.toLowerCase().toUpperCase())
}

export class Prose {
  readonly #caseless: Buffer
  /** A JSON record per row: its place and its texts. */
  readonly #records: Buffer
  /** For each row, where it ends in the two buffers. */
  readonly #caselessEnds: Uint32Array
  readonly #recordEnds: Uint32Array

  constructor(rows: readonly Row[]) {
    const place = placer(rows)
    const caselessParts: Buffer[] = []
    const records: Buffer[] = []
    for (const row of rows.toReversed()) {
      const texts = visibleTexts(row, false)
      if (texts.length === 0) continue
      caselessParts.push(caseless(texts.join('\n')))
      records.push(Buffer.from(JSON.stringify([place(row), texts])))
    }
    ;[this.#caseless, this.#caselessEnds] = pack(caselessParts)
    ;[this.#records, this.#recordEnds] = pack(records)
  }

  get bytes(): number {
    return this.#caseless.length + this.#records.length + 2 * this.#recordEnds.byteLength
  }

  /** The first match in each row, latest row first. `needle` is the `caseless` form of what `pattern` looks for. */
  *matches(needle: Buffer, pattern: RegExp): Generator<SearchMatch> {
    let row = 0
    for (
      let at = this.#caseless.indexOf(needle);
      at >= 0;
      at = this.#caseless.indexOf(needle, this.#caselessEnds[row])
    ) {
      while ((this.#caselessEnds[row] ?? Infinity) <= at) row++
      const record = this.#records.toString('utf8', this.#recordEnds[row - 1] ?? 0, this.#recordEnds[row])
      const [place, texts]: [Place, string[]] = JSON.parse(record)
      const [snippet] = texts.flatMap((text) => snippetOf(text, pattern) ?? [])
      if (snippet) yield { ...place, ...snippet }
    }
  }
}

function pack(parts: Buffer[]): [Buffer, Uint32Array] {
  let size = 0
  const ends = Uint32Array.from(parts, ({ length }) => (size += length))
  // Not from Node's shared pool, where a small buffer would keep a whole slab alive.
  const packed = Buffer.allocUnsafeSlow(size)
  parts.forEach((part, index) => part.copy(packed, ends[index - 1] ?? 0))
  return [packed, ends]
}
