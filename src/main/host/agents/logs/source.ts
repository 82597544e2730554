/** The session source of an agent with a file for each session. File events make it prompt, and polls make it certain. */
import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { coalesce, poll } from '../../pacing'
import type { SessionSource } from '../source'
import { packedSearch } from './packed-search'
import { rawSearch } from './raw-search'
import { shortlisted } from './shortlist'
import type { LogFile, LogStore } from './store'
import { StoredLog } from './stored-log'
import { TreeWatcher } from './tree-watcher'

const sessionPollMs = 500
const unwatchedPollMs = 4000
const titlesRestMs = 250

export function logSource(store: LogStore): SessionSource<StoredLog> {
  const renames = new Map<string, number>()
  const stored = (file: LogFile) => new StoredLog(store, file, renames.get(file.sessionId) ?? 0)

  function noteRenames(): string[] {
    const ids = store.retitled?.() ?? []
    for (const id of ids) renames.set(id, (renames.get(id) ?? 0) + 1)
    return ids
  }

  async function locate(sessionId: string, earlier?: StoredLog): Promise<StoredLog | undefined> {
    const file = await store.locate(sessionId, earlier?.path)
    return file && stored(file)
  }

  const source: SessionSource<StoredLog> = {
    identity: store.roots.join('\0'),
    places: store.roots,
    search: store.offsetsMatching ? packedSearch : rawSearch,
    narrowed: (sought, signal) => shortlisted(source, store, sought, signal),
    locate,
    adopt: stored,
    summarize: (log) => store.summarize(log),
    refine: store.refine?.bind(store),
    page: (log, before, bytes) => store.page(log, before, bytes),
    after: (log, from) => store.after(log, from),
    setup: (log) => store.setup(log),
    image: (log, locator) => store.image(log, locator),
    holders: () => store.holders(),
    observe: store.observe?.bind(store),

    async list() {
      const { files, problems } = await store.scan()
      // A scan stands in for events that may have been missed.
      noteRenames()
      return { sessions: files.map(stored), problems }
    },

    async watch(listener, signal) {
      const retitle = coalesce(async () => {
        await Promise.all(noteRenames().map((sessionId) => listener({ sessionId })))
      }, titlesRestMs)
      const changed = (path: string): void => {
        const affected = store.affects(path)
        if (affected === 'titles') void retitle()
        else if (affected) void listener(affected === 'unknown' ? 'list' : affected)
      }
      const reshaped = (): void => void listener('list')
      const watchers = store.roots.map((root) => new TreeWatcher(root, { changed, reshaped }))
      signal.addEventListener('abort', () => watchers.forEach((watcher) => watcher.close()))
      await Promise.all(watchers.map((watcher) => watcher.start()))
      const isPartial = () => watchers.some(({ partial }) => partial)
      poll(async () => (isPartial() ? listener('list') : undefined), unwatchedPollMs, signal)
    },

    watchSession(log, listener, signal) {
      let { revision } = log
      const look = coalesce(async () => {
        const now = await locate(log.sessionId, log).catch(() => undefined)
        if (signal.aborted || now?.revision === revision) return
        revision = now?.revision ?? ''
        listener(now?.path === log.path ? now : undefined)
      })
      const watcher = watchFile(log.path, () => void look())
      const timer = setInterval(() => void look(), sessionPollMs)
      signal.addEventListener('abort', () => {
        watcher?.close()
        clearInterval(timer)
      })
      // For what was written before the watch began.
      void look()
    },
  }
  return source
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
