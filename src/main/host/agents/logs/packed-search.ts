/** Finds a search's candidates in packed logs, which their store unpacks on the calling thread. */
import type { CandidateSearch } from '../source'
import { candidatesAt, type RawReader, remembered } from './candidates'
import { colourMarks, longestWord, rawRegExp } from './raw-pattern'
import type { StoredLog } from './stored-log'

export const packedSearch: CandidateSearch<StoredLog> = {
  isOnThread: true,
  async start(_logs, sought) {
    const reader: RawReader = {
      includeTitle: true,
      textsAt: (log, offsets) => log.store.textsAt?.(log, offsets) ?? [],
      patternOf: remembered((text) => rawRegExp(longestWord(text), { marked: colourMarks(sought.toolOutput) })),
    }
    return {
      async next(log) {
        const offsets = await log.store.offsetsMatching?.(log, reader.patternOf(sought.text))
        const candidates = offsets && candidatesAt(log, offsets, reader)
        return candidates && (log.store.textsAt ? candidates : { ...candidates, holding: undefined })
      },
    }
  },
}
