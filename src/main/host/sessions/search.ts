/** The library's search, completed with what it cannot know: sessions without a log, moved folders, and live rows. */
import { type Problem, toProblem } from '../../../shared/problem'
import { loggedRowId, rowId } from '../../../shared/rows'
import { isInPeriod, type SearchProgress, type SearchQuery, type SearchResult } from '../../../shared/search'
import { sessionKey, type SessionSummary } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import type { Library, Unsubscribe } from '../library/library'
import { isWithin } from '../../paths'
import type { LoglessSearch } from './logless-search'
import type { SessionList } from './session-list'
import type { Viewer } from './viewer'

interface Parts {
  library: Library
  logless: LoglessSearch
  sessions: SessionList
  viewer: Viewer
}

export function searchSessions(
  parts: Parts,
  query: SearchQuery,
  listener: (progress: SearchProgress) => void,
): Unsubscribe {
  const { library, logless, sessions } = parts
  const stopping = new AbortController()
  const inScope = (session: SessionSummary) =>
    query.session
      ? sessionKey(session) === sessionKey(query.session)
      : (!query.agent || session.agent === query.agent) &&
        (!query.cwd || isWithin(session.cwd, query.cwd)) &&
        isInPeriod(query, session.updatedAt)
  const report = (progress: SearchProgress) => stopping.signal.aborted || listener(progress)

  async function pass(progress: SearchProgress): Promise<void> {
    for (const result of progress.results) restate(parts, result)
    const results = progress.results.filter(inScope)
    const unstored = progress.done ? sessions.unstored().filter(inScope) : []
    if (unstored.length === 0) return void report({ ...progress, results })
    const more = (found: SearchResult[]) =>
      void report({ ...progress, results: found, done: false, problem: undefined })
    more(results)
    const problem = await logless.run(unstored, query, (result) => more([result]), stopping.signal)
    report({ ...progress, results: [], problem: together(progress.problem, problem) })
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

/** Sessions that could not be read add up, and matter more than any other gap. */
function together(...problems: (Problem | undefined)[]): Problem | undefined {
  const unsearched = problems.filter((problem) => problem?.key === 'library.unsearched')
  const count = unsearched.reduce((sum, problem) => sum + Number(problem?.values?.count), 0)
  const last = unsearched.at(-1)
  return last ? { ...last, values: { count } } : problems.find(Boolean)
}
