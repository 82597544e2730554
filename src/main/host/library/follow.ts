/** Reads a session as it is written. */
import type { Cursor, HistoryItem } from '../../../shared/items'
import type { SessionSource, StoredSession } from '../agents/source'
import { coalesce } from '../pacing'
import type { FollowListener, Unsubscribe } from './library'
import type { Target } from './read-all'

export function follow(opening: Promise<Target>, from: Cursor, listener: FollowListener): Unsubscribe {
  const controller = new AbortController()
  const { signal } = controller
  let cursor = from

  function endAsStale(): void {
    if (signal.aborted) return
    controller.abort()
    listener('stale', cursor)
  }

  async function readNews(source: SessionSource, session: StoredSession | undefined): Promise<void> {
    if (!session || signal.aborted) return endAsStale()
    for await (const change of appended(source, session, cursor)) {
      if (change === 'stale' || signal.aborted) return endAsStale()
      cursor = change.end
      if (change.items.length > 0) listener(change.items, cursor)
    }
  }

  function start({ source, session }: Target): void {
    if (signal.aborted) return
    let latest: StoredSession | undefined
    const read = coalesce(() => readNews(source, latest).catch(endAsStale))
    const take = (now: StoredSession | undefined): void => {
      latest = now
      void read()
    }
    take(session)
    source.watchSession(session, take, signal)
  }

  opening.then(start).catch(endAsStale)
  return () => controller.abort()
}

/** All that the session holds after `from`, a bounded stretch at a time. */
export async function* appended(
  source: SessionSource,
  session: StoredSession,
  from: Cursor,
): AsyncGenerator<{ items: HistoryItem[]; end: Cursor } | 'stale'> {
  let change = await source.after(session, from)
  yield change
  while (change !== 'stale' && change.more) yield (change = await source.after(session, change.end))
}
