/** The library's search, completed with what it cannot know: sessions without a log, moved folders, and live rows. */
import { foldRows } from '../../../shared/fold'
import { toProblem } from '../../../shared/problem'
import { loggedRowId, rowId } from '../../../shared/rows'
import type { SearchProgress, SearchQuery, SearchResult } from '../../../shared/search'
import { sessionKey, type SessionSummary } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import type { LiveSessions } from '../live/live-sessions'
import type { Library, Unsubscribe } from '../library/library'
import { lastMatches, quotes, titleMatches } from '../library/search/matches'
import { Query } from '../library/search/query'
import { isWithin } from '../../paths'
import type { SessionList } from './session-list'
import type { Viewer } from './viewer'

interface Parts {
  library: Library
  liveSessions: LiveSessions
  sessions: SessionList
  viewer: Viewer
}

export function searchSessions(
  parts: Parts,
  query: SearchQuery,
  listener: (progress: SearchProgress) => void,
): Unsubscribe {
  const { library, sessions } = parts
  const stopping = new AbortController()
  const inScope = (session: SessionSummary) =>
    query.session
      ? sessionKey(session) === sessionKey(query.session)
      : (!query.agent || session.agent === query.agent) && (!query.cwd || isWithin(session.cwd, query.cwd))
  const report = (progress: SearchProgress) => stopping.signal.aborted || listener(progress)

  async function pass(progress: SearchProgress): Promise<void> {
    for (const result of progress.results) restate(parts, result)
    const results = progress.results.filter(inScope)
    const logless = progress.done ? sessions.unstored().filter(inScope) : []
    if (logless.length > 0) {
      report({ ...progress, results: results.splice(0), done: false })
      for await (const result of searchLogless(parts, logless, query, stopping.signal))
        report({ ...progress, results: [result], done: false })
    }
    report({ ...progress, results })
  }

  const queue = new TaskQueue()
  function take(progress: SearchProgress): void {
    queue
      .run(() => pass(progress))
      .catch((error: unknown) => void report({ ...progress, results: [], done: true, problem: toProblem(error) }))
  }

  if (query.session && !sessions.isStored(query.session)) take({ results: [], searched: 1, total: 1, done: true })
  else {
    // The logs of a moved folder still name the old one.
    const stop = library.search(sessions.anyMoved() ? { ...query, cwd: undefined } : query, take)
    stopping.signal.addEventListener('abort', stop)
  }
  return () => stopping.abort()
}

/** Changes a result to name its folder and its prompts as the window has them. */
function restate({ sessions, viewer }: Parts, result: SearchResult): void {
  const { matches } = result
  result.cwd = sessions.get(result)?.cwd ?? result.cwd
  const { items = [] } = (matches.some(({ source }) => source === 'user') && viewer.recordOf(result)) || {}
  const shownIds = new Map(items.flatMap((item) => (item.type === 'user' ? [[loggedRowId(item), rowId(item)]] : [])))
  for (const match of matches) match.rowId &&= shownIds.get(match.rowId) ?? match.rowId
}

async function* searchLogless(
  { liveSessions, viewer }: Parts,
  sessions: SessionSummary[],
  query: SearchQuery,
  signal: AbortSignal,
): AsyncGenerator<SearchResult> {
  const sought = new Query(query)
  /** Agents that cannot be read without connecting. Their sessions are found by title. */
  const unreadable = new Set<string>()
  for (const session of sessions.sort((a, b) => b.updatedAt - a.updatedAt)) {
    if (signal.aborted) return
    const items =
      viewer.recordOf(session)?.items ??
      (unreadable.has(session.agent) ? undefined : await liveSessions.read(session).catch(() => undefined))
    if (!items) unreadable.add(session.agent)
    const inRows = lastMatches(foldRows(items ?? []), sought, query.session ? Infinity : quotes.each)
    const matches = [...titleMatches(session.title, sought), ...inRows]
    if (matches.length > 0) yield { ...session, matches }
  }
}
