/** Narrows a store for a search that has no list yet, so that most of its logs need no summary. */
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SessionSource, SoughtText } from '../source'
import { longestWord, rawPattern } from './raw-pattern'
import { otherLines } from './raw-search'
import { walkFor } from './ripgrep'
import type { LogStore } from './store'
import type { StoredLog } from './stored-log'

type List = SessionSource<StoredLog>['list']

/** Of what `list` gives, the logs whose rows or title may hold the text. ripgrep reads them while they are being listed. */
export async function shortlist(
  store: LogStore,
  list: List,
  sought: SoughtText,
  signal: AbortSignal,
): ReturnType<List> {
  // A title is put on one line, so only its words are as they were written.
  const text = longestWord(sought.text)
  const roots = store.roots.filter((root) => existsSync(root))
  if (text === '' || roots.length === 0) return list()
  const pattern = rawPattern(text, otherLines([store], { ...sought, text }))
  const walk = await walkFor(pattern, roots, signal).catch(() => undefined)
  const listing = await list()
  const logs = listing.sessions.map((log) => ({ log, related: store.relatedLogs?.(log) }))
  const matching = await walk?.paths
  if (!matching) return listing

  const kept = logs.flatMap(({ log, related }) =>
    !related || [log.path, ...related].some((path) => matching.has(path)) ? log : [],
  )
  // Of two logs with one id, the list has to see both to choose.
  const ids = new Set(kept.map(({ sessionId }) => sessionId))
  const folders = new Set(kept.filter(mayTitleOthers).map(({ path }) => dirname(path)))
  const sessions = listing.sessions.filter(
    ({ sessionId, path }) => ids.has(sessionId) || (folders.size > 0 && folders.has(dirname(path))),
  )
  return { ...listing, sessions }
}

function mayTitleOthers(log: StoredLog): boolean {
  try {
    return log.store.mayTitleOthers?.(log) ?? true
  } catch {
    // It is reported when it is listed.
    return false
  }
}
