/**
 * Runs searches, newest session first, and streams their results.
 * After a search it reads sessions into the cache for the next one, and forgets them once searching has stopped.
 */
import { toProblem } from '../../../../shared/problem'
import type { SearchProgress, SearchQuery } from '../../../../shared/search'
import type { SessionRef, SessionSummary } from '../../../../shared/session'
import { Slices } from '../../slices'
import type { Catalog, Listed } from '../catalog'
import type { Target } from '../read-all'
import { quotes, titleMatches } from './matches'
import { Progress } from './progress'
import { ProseCache } from './prose-cache'
import { Query } from './query'
import { Scan } from './scan'

const warmAfterMs = 300
const forgetAfterMs = 30 * 60 * 1000

type Listener = (progress: SearchProgress) => void

interface Sessions {
  catalog(): Promise<Catalog>
  open(ref: SessionRef): Promise<Target>
  describe(target: Target): Promise<SessionSummary>
}

export class Searcher {
  readonly #sessions: Sessions
  #cache = new ProseCache()
  #running = 0
  /** Aborts what is done between searches. */
  #idle = new AbortController()
  #wantsWarming = false

  constructor(sessions: Sessions) {
    this.#sessions = sessions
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
    const target = await this.#sessions.open(ref)
    const [session, matches] = await Promise.all([this.#sessions.describe(target), scan.inWhole(target, Infinity)])
    report({ results: matches.length > 0 ? [{ ...session, matches }] : [], searched: 1, total: 1, done: true })
  }

  async #across(query: SearchQuery, scan: Scan, report: Listener, signal: AbortSignal): Promise<void> {
    const catalog = await this.#sessions.catalog()
    await catalog.catchUp(query.agent)
    const targets = (await catalog.listed(query)).map(targetOf)
    await scan.start(targets)
    using progress = new Progress(targets.length, report)
    const slices = new Slices()
    let unreadable = 0
    for (const target of targets) {
      signal.throwIfAborted()
      const { list, entry, source } = target
      const wanted = progress.found < quotes.newest ? quotes.each : quotes.older
      const inRows = await scan.next(target, wanted).catch(() => {
        unreadable++
        return []
      })
      if (inRows && source.refine) await list.refine(entry)
      const matches = inRows ? [...titleMatches(entry.summary?.title, scan.query), ...inRows] : []
      const summary = matches.length > 0 ? entry.summary : undefined
      progress.add(summary && { ...catalog.describe(list.agent, entry.session, summary), matches })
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
    const catalog = await this.#sessions.catalog()
    for (const target of (await catalog.listed({})).map(targetOf)) {
      if (!cache.hasRoomFor(target.session)) break
      // A session that cannot be read is reported by the search that meets it.
      await cache
        .get(target)
        .then((prose) => prose ?? cache.read(target, { signal }))
        .catch(() => undefined)
      if (signal.aborted) return
    }
    this.#wantsWarming = false
  }
}

function targetOf(listed: Listed): Listed & Target {
  return { ...listed, agent: listed.list.agent, source: listed.list.source, session: listed.entry.session }
}
