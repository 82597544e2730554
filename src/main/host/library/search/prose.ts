/**
 * One session's passages, packed for scanning again and again. They lie outside the JavaScript heap as plain data, twice:
 * as gists for a fast byte search, and as written for checking and quoting what that finds.
 */
import type { Passages } from './matches'
import type { Passage, Place } from './passages'

export interface Prose {
  gists: Uint8Array
  /** An `Entry` in JSON for each passage. */
  entries: Uint8Array
  /** Where each passage ends in those two. */
  gistEnds: Uint32Array
  entryEnds: Uint32Array
}

type Entry = [place: Place, texts: string[], edits?: string[]]

export function pack(passages: readonly Passage[], theirGists: readonly string[]): Prose {
  const entryOf = ({ place, texts, edits }: Passage): Entry => (edits ? [place, texts, edits] : [place, texts])
  const [gists, gistEnds] = joined(theirGists)
  const [entries, entryEnds] = joined(passages.map((passage) => JSON.stringify(entryOf(passage))))
  return { gists, gistEnds, entries, entryEnds }
}

export function sizeOf({ gists, entries, gistEnds }: Prose): number {
  return gists.byteLength + entries.byteLength + 2 * gistEnds.byteLength
}

export function unpacked(prose: Prose): Passages {
  const { gistEnds, entryEnds } = prose
  const [gists, entries] = [bufferOf(prose.gists), bufferOf(prose.entries)]
  return function* ([lead, ...others]) {
    for (let index = 0; lead && index < gistEnds.length; index++) {
      const at = gists.indexOf(lead.needle, gistEnds[index - 1] ?? 0)
      if (at < 0) return
      while ((gistEnds[index] ?? Infinity) <= at) index++
      if (!others.every(({ needle }) => gists.subarray(gistEnds[index - 1] ?? 0, gistEnds[index]).includes(needle)))
        continue
      const [place, texts, edits]: Entry = JSON.parse(
        entries.toString('utf8', entryEnds[index - 1] ?? 0, entryEnds[index]),
      )
      yield { place, texts, edits }
    }
  }
}

function joined(parts: readonly string[]): [Uint8Array, Uint32Array] {
  let size = 0
  const ends = Uint32Array.from(parts, (part) => (size += Buffer.byteLength(part)))
  // Not from Node's shared pool, where a small buffer would keep a whole slab alive.
  const bytes = Buffer.allocUnsafeSlow(size)
  bytes.write(parts.join(''))
  return [bytes, ends]
}

/** What has crossed from another thread is no `Buffer` any more. */
function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}
