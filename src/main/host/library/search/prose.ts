/**
 * One session's visible text, packed for scanning again and again. It lies outside the JavaScript heap, twice: reduced
 * to its gist for a fast byte search, and as written for checking and quoting what that finds.
 */
import { linkEnd, markdownMark } from '../../../../shared/text-pattern'
import type { Row } from '../../../../shared/rows'
import type { SearchMatch } from '../../../../shared/search'
import { visibleTexts } from '../../../../shared/visible-text'
import { firstMatch, type Place, placer } from './matches'
import type { Query } from './query'

const marks = new RegExp(markdownMark, 'g')
const linkEnds = new RegExp(linkEnd, 'g')

/** Texts that match in any case are equal in this form. Lowering first joins pairs such as ẞ and ß. */
export function caseless(text: string): Buffer {
  return Buffer.from(text.toLowerCase().toUpperCase())
}

/** In one case, without Markdown's marks, and with the links' addresses moved to the end. */
function gistOf(text: string): Buffer {
  const addresses = Array.from(text.matchAll(linkEnds), ([, address]) => address)
  return caseless([text.replace(linkEnds, ''), ...addresses, ''].join('\n').replace(marks, ''))
}

/** Bytes that are in the gist of every text that matches. */
export function needleOf(text: string): Buffer {
  const pieces = text.replace(marks, '').split(/[\]()]/)
  return caseless(pieces.reduce((a, b) => (b.length > a.length ? b : a)))
}

export class Prose {
  readonly #gists: Buffer
  /** A JSON record per row, latest first: its place and its texts. */
  readonly #records: Buffer
  /** For each row, where it ends in the two buffers. */
  readonly #gistEnds: Uint32Array
  readonly #recordEnds: Uint32Array

  constructor(rows: readonly Row[]) {
    const place = placer(rows)
    const gists: Buffer[] = []
    const records: Buffer[] = []
    for (const row of rows.toReversed()) {
      const texts = visibleTexts(row, false)
      if (texts.length === 0) continue
      gists.push(gistOf(texts.join('\n')))
      records.push(Buffer.from(JSON.stringify([place(row), texts])))
    }
    ;[this.#gists, this.#gistEnds] = pack(gists)
    ;[this.#records, this.#recordEnds] = pack(records)
  }

  get bytes(): number {
    return this.#gists.length + this.#records.length + 2 * this.#recordEnds.byteLength
  }

  /** As `lastMatches` of the rows would give them. `needle` is that of the query's text. */
  lastMatches(needle: Buffer, query: Query, wanted: number): SearchMatch[] {
    const matches: SearchMatch[] = []
    for (let row = 0; matches.length < wanted && row < this.#gistEnds.length; row++) {
      const at = this.#gists.indexOf(needle, this.#gistEnds[row - 1] ?? 0)
      if (at < 0) break
      while ((this.#gistEnds[row] ?? Infinity) <= at) row++
      const record = this.#records.toString('utf8', this.#recordEnds[row - 1] ?? 0, this.#recordEnds[row])
      const [place, texts]: [Place, string[]] = JSON.parse(record)
      const snippet = firstMatch(texts, query.patternFor(place.source))
      if (snippet) matches.push({ ...place, ...snippet })
    }
    return matches.reverse()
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
