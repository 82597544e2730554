/** Finds a search's candidates in the raw text of plain logs. All stores share it, so that they also share ripgrep's processes. */
import type { CandidateSearch, SoughtText } from '../source'
import { openBytes } from './bytes'
import { candidatesAt, type RawReader, remembered } from './candidates'
import { Lines, withLines } from './lines'
import { colourMarks, longestWord, type OtherLines, rawPattern, rawRegExp } from './raw-pattern'
import { type Answers, type Group, prepareRipgrep, Ripgrep } from './ripgrep'
import type { LogStore } from './store'
import type { StoredLog } from './stored-log'

interface Options {
  /** Up to this much is read on this thread, in less time than ripgrep takes to start. */
  fewBytes?: number
  /** What ripgrep has said of a text already. */
  answersFor?: (text: string) => Answers | undefined
}

export function createRawSearch({ fewBytes = 8 * 1024 * 1024, answersFor }: Options = {}): CandidateSearch<StoredLog> {
  return {
    prepare: prepareRipgrep,
    async start(logs, { text, toolOutput }, signal) {
      const stores = [...new Set(logs.map(({ store }) => store))]
      const othersFor = (sought: string) => otherLines(stores, { text: sought, toolOutput })
      const reader = plainReader(othersFor)
      // Blocks of a prompt are joined by line breaks that the log does not have.
      const groups = groupsOf(text.includes('\n') ? [] : logs)
      const isFew = groups.values().reduce((sum, { bytes }) => sum + bytes, 0) <= fewBytes
      const atHand = answersFor?.(text) ?? (isFew && ((path: string) => linesMatching(path, reader.patternOf(text))))
      const ripgrep = atHand
        ? { linesIn: ({ paths }: Group) => paths.map(atHand) }
        : new Ripgrep(rawPattern(text, othersFor(text)), [...groups.values()], signal)

      return {
        async next(log) {
          const group = groups.get(log)
          if (!group) return undefined
          const [own, ...related] = await ripgrep.linesIn(group)
          return own && related.every((lines) => lines?.length === 0) ? candidatesAt(log, own, reader) : undefined
        },
      }
    },
  }
}

export const rawSearch = createRawSearch()

/** The lines that these stores' search has to take, besides those that hold the text. */
export function otherLines(stores: readonly LogStore[], { text, toolOutput }: SoughtText): OtherLines {
  const isWhole = text === longestWord(text) && !toolOutput
  return {
    marked: [...(isWhole ? [] : stores.flatMap((store) => store.assembledRows ?? [])), ...colourMarks(toolOutput)],
    continuedAfter: stores.flatMap((store) => store.blockStarts ?? []),
  }
}

/** Of the logs whose text is all in plain files. The related ones are taken to be as long as the session's own. */
export function groupsOf(logs: readonly StoredLog[]): Map<StoredLog, Group> {
  const groups = new Map<StoredLog, Group>()
  for (const log of logs) {
    const related = log.store.relatedLogs?.(log)
    if (related) groups.set(log, { paths: [log.path, ...related], bytes: log.size * (1 + related.length) })
  }
  return groups
}

function plainReader(othersFor: (text: string) => OtherLines): RawReader {
  return {
    includeTitle: false,
    *textsAt(log, offsets) {
      const bytes = openBytes(log.path)
      const lines = new Lines(bytes)
      try {
        for (const offset of offsets) yield lines.at(offset).bytes.toString()
      } finally {
        lines.release()
        bytes.close()
      }
    },
    patternOf: remembered((text) => rawRegExp(text, othersFor(text))),
  }
}

/** Undefined for a file that cannot be read, as from ripgrep. */
function linesMatching(path: string, pattern: RegExp): number[] | undefined {
  try {
    return withLines(openBytes(path), (lines) =>
      lines
        .forwards()
        .filter(({ bytes }) => pattern.test(bytes.toString()))
        .map(({ start }) => start)
        .toArray(),
    )
  } catch {
    return undefined
  }
}
