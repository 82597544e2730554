/**
 * One query, run over sessions. Each is searched the cheapest way that is exact: in the cache, or in the rows that its
 * source gives as candidates, or else by reading all of it. A session is cheapest to read near its end, so its last
 * matches are given.
 */
import { foldRows } from '../../../../shared/fold'
import type { SearchMatch } from '../../../../shared/search'
import type { CandidateRun, Candidates } from '../../agents/source'
import { readConversation, type Target } from '../read-all'
import { lastMatches } from './matches'
import { needleOf } from './prose'
import type { ProseCache } from './prose-cache'
import type { Query } from './query'

/** This much of a session's end is tried first, which often spares reading the rest. */
const endCharacters = 1024 * 1024

export class Scan {
  readonly query: Query
  readonly #needle: Buffer
  readonly #cache: ProseCache
  readonly #signal: AbortSignal
  readonly #runs = new Map<Target, CandidateRun>()

  constructor(query: Query, cache: ProseCache, signal: AbortSignal) {
    this.query = query
    this.#needle = needleOf(query.text)
    this.#cache = cache
    this.#signal = signal
  }

  /** How many sessions were taken to have no match, and then turned out to be unreadable. */
  get missed(): number {
    return [...new Set(this.#runs.values())].reduce((sum, run) => sum + run.missed(), 0)
  }

  /** Sets the sources to work on the targets that need it. `next` then has to be called for each target, in this order. */
  async start(targets: readonly Target[]): Promise<void> {
    const uncached = targets.filter((target) => this.query.toolOutput || !this.#cache.has(target))
    for (const [search, own] of Map.groupBy(uncached, ({ source }) => source.search)) {
      const sessions = own.map(({ session }) => session)
      // Without candidates each session is read in full.
      const run = await search?.start(sessions, this.query, this.#signal).catch(() => undefined)
      if (run) for (const target of own) this.#runs.set(target, run)
    }
  }

  /** Undefined when the source rules out a match in the title too. */
  async next(target: Target, wanted: number): Promise<SearchMatch[] | undefined> {
    const candidates = await this.#runs.get(target)?.next(target.session)
    if (!candidates) return this.inWhole(target, wanted)
    if (candidates.count > 0) return this.#inCandidates(target, candidates, wanted)
    return candidates.includeTitle ? undefined : []
  }

  async inWhole(target: Target, wanted: number): Promise<SearchMatch[]> {
    const { query } = this
    const { source, session } = target
    const cached = query.toolOutput ? undefined : await this.#cache.get(target)
    if (cached) return cached.lastMatches(this.#needle, query, wanted)
    const lastPage = wanted < Infinity ? await source.page(session, undefined, endCharacters) : undefined
    if (lastPage?.before !== undefined) {
      const matches = lastMatches(foldRows(lastPage.items.filter(({ parent }) => parent === undefined)), query, wanted)
      if (matches.length === wanted) return matches
    }
    const reading = { lastPage, signal: this.#signal }
    if (query.toolOutput) return lastMatches((await readConversation(source, session, reading)).rows, query, wanted)
    return (await this.#cache.read(target, reading)).lastMatches(this.#needle, query, wanted)
  }

  async #inCandidates(target: Target, candidates: Candidates, wanted: number): Promise<SearchMatch[]> {
    for (let count = wanted; ; count *= 4) {
      const items = await candidates.last(count)
      // Where a nested row belongs cannot be told from the row alone.
      if (!items || items.some(({ parent }) => parent !== undefined)) return this.inWhole(target, wanted)
      const matches = lastMatches(foldRows(items), this.query, wanted)
      if (matches.length === wanted || count >= candidates.count) return matches
    }
  }
}
