/** Finds a search's candidates in the raw text of logs. All stores share it, so that they also share ripgrep's processes. */
import type { CandidateSearch, Candidates } from '../source'
import { longestWord, rawPattern } from './raw-pattern'
import { type Group, Ripgrep } from './ripgrep'
import type { StoredLog } from './stored-log'

export const rawSearch: CandidateSearch<StoredLog> = {
  async start(logs, { text, toolOutput }, signal) {
    // Colour codes can stand anywhere in a tool's output, also inside a word.
    const colours = toolOutput ? ['\\u001b', '\\u001B'] : []
    const word = longestWord(text)
    const wordPattern = new RegExp(rawPattern(word, colours), 'iu')
    // Blocks of a prompt are joined by line breaks that the log does not have.
    const groups = groupsOf(text.includes('\n') ? [] : logs)
    const stores = new Set(groups.keys().map(({ store }) => store))
    const marks = text === word && !toolOutput ? [] : [...stores].flatMap((store) => store.assembledRows ?? [])
    const ripgrep = new Ripgrep(rawPattern(text, [...marks, ...colours]), signal)
    // Without ripgrep's answers each log is read in full.
    if (groups.size > 0) await ripgrep.start([...groups.values()]).catch(() => {})

    return {
      async next(log) {
        const group = groups.get(log)
        if (!group) return candidatesAt(log, await log.store.offsetsMatching?.(log, wordPattern), true)
        const [own, ...related] = await ripgrep.linesIn(group)
        return related.every((lines) => lines?.length === 0) ? candidatesAt(log, own, false) : undefined
      },
      missed: () => ripgrep.missed.length,
    }
  },
}

/** Of the logs whose text is all in plain files. */
function groupsOf(logs: readonly StoredLog[]): Map<StoredLog, Group> {
  const groups = new Map<StoredLog, Group>()
  for (const log of logs) {
    const related = log.store.relatedLogs?.(log)
    if (related) groups.set(log, { paths: [log.path, ...related], bytes: log.size })
  }
  return groups
}

function candidatesAt(log: StoredLog, offsets: number[] | undefined, includeTitle: boolean): Candidates | undefined {
  if (!offsets) return undefined
  return { count: offsets.length, includeTitle, last: (count) => log.store.itemsAt(log, offsets.slice(-count)) }
}
