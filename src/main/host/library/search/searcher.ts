/**
 * Runs searches, newest session first, and streams their results.
 * After a search it reads sessions into the cache for the next one, and forgets them once searching has stopped.
 */
import { toProblem } from '../../../../shared/problem'
import type { SearchProgress, SearchQuery } from '../../../../shared/search'
import type { SessionRef, SessionSummary } from '../../../../shared/session'
import { Slices } from '../../slices'
import type { Catalog, Listed } from '../catalog'
import { quotes, titleMatches } from './matches'
import { Progress } from './progress'
import { ProseCache } from './prose-cache'
import { Query } from './query'
import { Scan, type Target } from './scan'

const warmAfterMs = 300
const forgetAfterMs = 30 * 60 * 1000

type Listener = (progress: SearchProgress) => void

export interface Sources {
  catalog(): Catalog
  open(ref: SessionRef): Promise<Target>
  describe(target: Target): Promise<SessionSummary>
}

export class Searcher {
  readonly #sources: Sources
  #cache = new ProseCache()
  #running = 0
  /** Aborts what is done between searches. */
  #idle = new AbortController()
  #wantsWarming = false

  constructor(sources: Sources) {
    this.#sources = sources
  }

  async search(query: SearchQuery, listener: Listener, signal: AbortSignal): Promise<void> {
    this.#idle.abort()
    this.#running++
    const report: Listener = (progress) => signal.aborted || listener(progress)
    const scan = new Scan(new Query(query), this.#cache, signal)
    try {
      await (query.session ? this.#within(query.session, scan, report) : this.#across(query, scan, report, signal))
    } catch (error) {
      report({ results: [], searched: 0, total: 0, done: true, problem: toProblem(error) })
    }
    this.#wantsWarming ||= !query.session
    if (--this.#running === 0) this.#rest()
  }

  close(): void {
    this.#running = Infinity
    this.#idle.abort()
  }

  async #within(ref: SessionRef, scan: Scan, report: Listener): Promise<void> {
    const target = await this.#sources.open(ref)
    const [session, matches] = await Promise.all([this.#sources.describe(target), scan.inWhole(target, Infinity)])
    report({ results: matches.length > 0 ? [{ ...session, matches }] : [], searched: 1, total: 1, done: true })
  }

  async #across(query: SearchQuery, scan: Scan, report: Listener, signal: AbortSignal): Promise<void> {
    const catalog = this.#sources.catalog()
    await catalog.catchUp(query.agent)
    const targets = (await catalog.listed(query)).map(targetOf)
    await scan.start(targets)
    using progress = new Progress(targets.length, report)
    const slices = new Slices()
    let unreadable = 0
    for (const target of targets) {
      signal.throwIfAborted()
      const { shelf, entry, store } = target
      const wanted = progress.found < quotes.newest ? quotes.each : quotes.older
      const inRows = await scan.next(target, wanted).catch(() => {
        unreadable++
        return []
      })
      if (inRows && store.refine) await shelf.refine(entry)
      const matches = inRows ? [...titleMatches(entry.summary?.title, scan.query), ...inRows] : []
      const summary = matches.length > 0 ? entry.summary : undefined
      progress.add(summary && { ...catalog.describe(store.agent, entry.file, summary), matches })
      if (slices.isOver) await slices.next()
    }
    unreadable += scan.missed
    // What could not be listed was not searched either.
    const hints = catalog.hints()
    const [unlisted] = query.agent === undefined ? Object.values(hints) : [hints[query.agent]]
    progress.finish(unreadable > 0 ? { key: 'library.unsearched', values: { count: unreadable } } : unlisted)
  }

  #rest(): void {
    const { signal } = (this.#idle = new AbortController())
    const timers = [
      setTimeout(() => void this.#warm(signal), warmAfterMs).unref(),
      setTimeout(() => (this.#cache = new ProseCache()), forgetAfterMs).unref(),
    ]
    signal.addEventListener('abort', () => timers.forEach(clearTimeout))
  }

  async #warm(signal: AbortSignal): Promise<void> {
    if (!this.#wantsWarming) return
    const cache = this.#cache
    for (const { store, file } of (await this.#sources.catalog().listed({})).map(targetOf)) {
      if (!cache.hasRoomFor(file)) break
      // A log that cannot be read is reported by the search that meets it.
      await cache
        .get(store, file)
        .then((prose) => prose ?? cache.read(store, file, signal))
        .catch(() => undefined)
      if (signal.aborted) return
    }
    this.#wantsWarming = false
  }
}

function targetOf(listed: Listed): Listed & Target {
  return { ...listed, store: listed.shelf.store, file: listed.entry.file }
}
