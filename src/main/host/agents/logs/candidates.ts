/** A search's candidates, as offsets in a log. */
import type { Candidates } from '../source'
import type { StoredLog } from './stored-log'

/** How a kind of log is looked at without being parsed. */
export interface RawReader {
  includeTitle: boolean
  textsAt(log: StoredLog, offsets: readonly number[]): Iterable<string>
  patternOf(text: string): RegExp
}

export function candidatesAt(log: StoredLog, offsets: readonly number[], reader: RawReader): Candidates {
  return {
    count: offsets.length,
    includeTitle: reader.includeTitle,
    last: (count) => log.store.itemsAt(log, offsets.slice(-count)),
    holding: (texts) => holding(log, offsets, texts, reader),
  }
}

/** A search asks for the same few patterns in every log. */
export function remembered(make: (text: string) => RegExp): (text: string) => RegExp {
  const made = new Map<string, RegExp>()
  return (text) => {
    const pattern = made.get(text) ?? make(text)
    made.set(text, pattern)
    return pattern
  }
}

/** Looks at the raw text from the end, and only as far back as it is asked about. */
function holding(log: StoredLog, offsets: readonly number[], texts: readonly string[], reader: RawReader): Candidates {
  const patterns = texts.map(reader.patternOf)
  const untested = [...offsets]
  const latestFirst: number[] = []
  return {
    get count() {
      return untested.length + latestFirst.length
    },
    async last(count) {
      for (const raw of reader.textsAt(log, untested.toReversed())) {
        const offset = untested.pop() ?? 0
        if (patterns.every((pattern) => pattern.test(raw)) && latestFirst.push(offset) >= count) break
      }
      return latestFirst.length > 0 ? log.store.itemsAt(log, latestFirst.slice(0, count).reverse()) : []
    },
  }
}
