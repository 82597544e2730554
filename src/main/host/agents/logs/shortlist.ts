/** Narrows a store for a search that has no list yet, so that most of its logs need no summary. */
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SessionSource, SoughtText } from '../source'
import { longestWord, rawPattern } from './raw-pattern'
import { createRawSearch, groupsOf, otherLines } from './raw-search'
import { type Answers, walkFor } from './ripgrep'
import type { LogStore } from './store'
import type { StoredLog } from './stored-log'

type Source = SessionSource<StoredLog>

/** It lists the logs whose rows or title may hold the text. ripgrep reads the store while that is being scanned. */
export function shortlisted(source: Source, store: LogStore, sought: SoughtText, signal: AbortSignal): Source {
  // A title is put on one line, so only its words are as they were written.
  const word = longestWord(sought.text)
  const { logNames } = store
  const roots = store.roots.filter((root) => existsSync(root))
  if (!logNames || word === '' || roots.length === 0) return source
  let answers: Answers | undefined
  return {
    ...source,
    search: createRawSearch({ answersFor: (text) => (text === word ? answers : undefined) }),
    async list() {
      const pattern = rawPattern(word, otherLines([store], { ...sought, text: word }))
      const walk = await walkFor(pattern, roots, logNames, signal).catch(() => undefined)
      const { sessions, problems } = await source.list()
      const groups = groupsOf(sessions)
      const linesIn = (answers = await walk?.answers)
      const mayHold = (log: StoredLog) => groups.get(log)?.paths.some((path) => linesIn?.(path)?.length !== 0) ?? true
      return { sessions: withNeighbours(sessions.filter(mayHold), sessions), problems }
    },
  }
}

/** Of two logs with one id, the list has to see both to choose. And one log can hold another's title. */
function withNeighbours(kept: StoredLog[], all: StoredLog[]): StoredLog[] {
  const ids = new Set(kept.map(({ sessionId }) => sessionId))
  const folders = new Set(kept.filter(mayTitleOthers).map(({ path }) => dirname(path)))
  return all.filter(({ sessionId, path }) => ids.has(sessionId) || (folders.size > 0 && folders.has(dirname(path))))
}

function mayTitleOthers(log: StoredLog): boolean {
  try {
    return log.store.mayTitleOthers?.(log) ?? false
  } catch {
    // It is reported when it is listed.
    return false
  }
}
