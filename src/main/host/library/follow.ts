/** Reads a log as it is written. Events make it prompt, and a poll makes it certain. */
import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { Cursor, HistoryItem } from '../../../shared/items'
import type { LogFile, SessionStore } from '../agents/store'
import type { FollowListener, Unsubscribe } from './library'
import { coalesce } from './pacing'
import { isSameLog } from './shelf'

const pollMs = 500

export function follow(
  store: SessionStore,
  locate: () => Promise<LogFile | undefined>,
  from: Cursor,
  listener: FollowListener,
): Unsubscribe {
  let cursor = from
  let seen: LogFile | undefined
  let watcher: FSWatcher | undefined
  let stopped = false

  const stop = (): void => {
    stopped = true
    watcher?.close()
    clearInterval(timer)
  }

  /** False once the log no longer continues what was read. */
  const readNews = async (): Promise<boolean> => {
    const file = await locate()
    if (!file || file.path !== (seen ?? file).path) return false
    if (stopped || isSameLog(file, seen)) return true
    if (!seen) {
      watcher = watchFile(file.path, () => void check())
      // For what was written between the look and the watch.
      void check()
    }
    seen = file
    for await (const change of appended(store, file, cursor)) {
      if (change === 'stale') return false
      if (stopped) break
      cursor = change.end
      if (change.items.length > 0) listener(change.items, cursor)
    }
    return true
  }

  const check = coalesce(async () => {
    if (stopped || (await readNews().catch(() => false)) || stopped) return
    stop()
    listener('stale', cursor)
  })
  const timer = setInterval(() => void check(), pollMs)
  void check()
  return stop
}

/** All that the log holds after `from`, a bounded stretch at a time. */
export async function* appended(
  store: SessionStore,
  file: LogFile,
  from: Cursor,
): AsyncGenerator<{ items: HistoryItem[]; end: Cursor } | 'stale'> {
  let change = await store.after(file, from)
  yield change
  while (change !== 'stale' && change.more) yield (change = await store.after(file, change.end))
}

/** Watches the folder, since a watch on the file itself would end with its replacement. */
function watchFile(path: string, changed: () => void): FSWatcher | undefined {
  try {
    return watch(dirname(path), (_, name) => name === basename(path) && changed()).on('error', changed)
  } catch {
    // The system is out of watchers, which leaves the poll.
    return undefined
  }
}
