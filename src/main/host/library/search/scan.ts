/**
 * One query, run over sessions. Each is searched the cheapest way that is exact: in the cache, or in the rows whose
 * raw text may match, or else by reading all of it. A log is cheapest to read near its end, so its last matches are given.
 */
import { foldRows } from '../../../../shared/fold'
import type { SearchMatch } from '../../../../shared/search'
import type { LogFile, SessionStore } from '../../agents/store'
import { readConversation } from '../read-all'
import { lastMatches } from './matches'
import { needleOf } from './prose'
import type { ProseCache } from './prose-cache'
import type { Query } from './query'
import { longestWord, rawPattern } from './raw-pattern'
import { type Group, Ripgrep } from './ripgrep'

/** The end of a longer log is tried first, which often spares reading the rest. */
const longLogBytes = 1024 * 1024

export interface Target {
  store: SessionStore
  file: LogFile
}

export class Scan {
  readonly query: Query
  readonly #needle: Buffer
  readonly #word: string
  readonly #sieve: RegExp
  readonly #cache: ProseCache
  readonly #signal: AbortSignal
  readonly #groups = new Map<Target, Group>()
  #ripgrep?: Ripgrep

  constructor(query: Query, cache: ProseCache, signal: AbortSignal) {
    this.query = query
    this.#needle = needleOf(query.text)
    this.#word = longestWord(query.text)
    this.#sieve = new RegExp(rawPattern(this.#word), 'iu')
    this.#cache = cache
    this.#signal = signal
  }

  /** How many logs were taken to have no match, and then turned out to be unreadable. */
  get missed(): number {
    return this.#ripgrep?.missed.length ?? 0
  }

  /** Sets ripgrep to work on the targets that need it. `next` then has to be called for each target, in this order. */
  async start(targets: readonly Target[]): Promise<void> {
    const { text, toolOutput } = this.query
    // Blocks of a prompt are joined by line breaks that the log does not have.
    if (text.includes('\n')) return
    const assembledRows = new Set<readonly string[]>()
    for (const target of targets) {
      const { store, file } = target
      const related = this.#isCached(file) ? undefined : store.relatedLogs?.(file)
      if (!related) continue
      this.#groups.set(target, { paths: [file.path, ...related], bytes: file.size })
      assembledRows.add(store.assembledRows ?? [])
    }
    if (this.#groups.size === 0) return
    const marks = text === this.#word && !toolOutput ? [] : [...assembledRows].flat()
    this.#ripgrep = new Ripgrep(rawPattern(text, marks), this.#signal)
    // Without ripgrep's answers each log is read in full.
    await this.#ripgrep.start([...this.#groups.values()]).catch(() => {})
  }

  /** Undefined when the log's raw text rules out a match in its title too. */
  async next(target: Target, wanted: number): Promise<SearchMatch[] | undefined> {
    const offsets = await this.#offsetsIn(target)
    if (!offsets) return this.inWhole(target, wanted)
    if (offsets.length > 0) return this.#inLines(target, offsets, wanted)
    return target.store.offsetsMatching ? undefined : []
  }

  async inWhole({ store, file }: Target, wanted: number): Promise<SearchMatch[]> {
    const { query } = this
    const signal = this.#signal
    const cached = query.toolOutput ? undefined : await this.#cache.get(store, file)
    if (!cached && file.size > longLogBytes && wanted < Infinity) {
      const { items } = await store.page(file, undefined, longLogBytes)
      const matches = lastMatches(foldRows(items.filter(({ parent }) => parent === undefined)), query, wanted)
      if (matches.length === wanted) return matches
    }
    if (query.toolOutput) return lastMatches((await readConversation(store, file, { signal })).rows, query, wanted)
    const prose = cached ?? (await this.#cache.read(store, file, signal))
    return prose.lastMatches(this.#needle, query, wanted)
  }

  #isCached(file: LogFile): boolean {
    return !this.query.toolOutput && this.#cache.has(file)
  }

  /** The only places where the log can match. Undefined when it is cached, or has to be read in full. */
  async #offsetsIn(target: Target): Promise<number[] | undefined> {
    const { store, file } = target
    const group = this.#groups.get(target)
    if (!group) return this.#isCached(file) ? undefined : store.offsetsMatching?.(file, this.#sieve)
    const [own, ...related] = (await this.#ripgrep?.linesIn(group)) ?? []
    return related.every((lines) => lines?.length === 0) ? own : undefined
  }

  async #inLines(target: Target, offsets: number[], wanted: number): Promise<SearchMatch[]> {
    for (let count = wanted; ; count *= 4) {
      const items = await target.store.itemsAt?.(target.file, offsets.slice(-count))
      // Where a nested row belongs cannot be told from its own line.
      if (!items || items.some(({ parent }) => parent !== undefined)) return this.inWhole(target, wanted)
      const matches = lastMatches(foldRows(items), this.query, wanted)
      if (matches.length === wanted || count >= offsets.length) return matches
    }
  }
}
