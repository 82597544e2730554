/**
 * One query, run over a batch of sessions at a time. Each session is searched the cheapest way that is exact: in the
 * cache, or in the rows that ripgrep points at, or else by reading all of it.
 */
import { foldRows } from '../../../shared/fold'
import type { Row } from '../../../shared/rows'
import type { SearchMatch, SearchQuery } from '../../../shared/search'
import { textPattern } from '../../../shared/text-pattern'
import type { LogFile, SessionStore } from '../../agents/store'
import { readConversation } from '../read-all'
import { matchesIn, titleMatches } from './matches'
import { caseless } from './prose'
import type { ProseCache } from './prose-cache'
import { matchingLines, rawPattern } from './ripgrep'

/** The end of a longer log is tried first, which often spares reading the rest. */
const longLogBytes = 1024 * 1024

export interface Target {
  store: SessionStore
  file: LogFile
}

/** Gives a session's last matches, in transcript order. A log is cheapest to read near its end. */
export type Finder = (wanted: number) => Promise<SearchMatch[]>

export class Scan {
  readonly #text: string
  readonly #toolOutput: boolean
  readonly #pattern: RegExp
  readonly #needle: Buffer
  readonly #cache: ProseCache
  readonly #signal: AbortSignal

  constructor({ text, toolOutput = false }: SearchQuery, cache: ProseCache, signal: AbortSignal) {
    this.#text = text
    this.#toolOutput = toolOutput
    this.#pattern = textPattern(text)
    this.#needle = caseless(text)
    this.#cache = cache
    this.#signal = signal
  }

  inTitle(title: string | undefined): SearchMatch[] {
    return titleMatches(title, this.#pattern)
  }

  /** Does the work that a batch shares, and gives a finder for each target. Never rejects. */
  async prepare(targets: Target[]): Promise<Map<Target, Finder>> {
    const finders = new Map<Target, Finder>()
    const related = new Map<Target, string[]>()
    for (const target of targets) {
      const { store, file } = target
      finders.set(target, (wanted) => this.inWhole(target, wanted))
      const cached = !this.#toolOutput && (await this.#cache.get(store, file).catch(() => undefined))
      // Blocks of a prompt are joined by line breaks that the log does not have.
      if (cached || this.#text.includes('\n')) continue
      const others = await store.relatedLogs?.(file).catch(() => undefined)
      if (others) related.set(target, others)
    }
    const paths = new Set([...related].flatMap(([{ file }, others]) => [file.path, ...others]))
    const marks = new Set([...related.keys()].flatMap(({ store }) => store.assembledRows ?? []))
    // Without ripgrep's answer each log is read in full, which also tells which of them is at fault.
    const lines = await matchingLines(rawPattern(this.#text, [...marks]), [...paths], this.#signal).catch(
      () => undefined,
    )
    if (!lines) return finders
    for (const [target, others] of related) {
      if (others.some((path) => lines.has(path))) continue
      finders.set(target, (wanted) => this.#inLines(target, lines.get(target.file.path) ?? [], wanted))
    }
    return finders
  }

  async inWhole({ store, file }: Target, wanted: number): Promise<SearchMatch[]> {
    const signal = this.#signal
    const cached = this.#toolOutput ? undefined : await this.#cache.get(store, file)
    if (!cached && file.size > longLogBytes && wanted < Infinity) {
      const { items } = await store.page(file, undefined, longLogBytes)
      const matches = this.#inRows(foldRows(items.filter(({ parent }) => parent === undefined)), wanted)
      if (matches.length === wanted) return matches
    }
    if (this.#toolOutput) {
      const { rows } = await readConversation(store, file, { signal })
      return this.#inRows(rows, wanted)
    }
    const prose = cached ?? (await this.#cache.read(store, file, signal))
    return prose.matches(this.#needle, this.#pattern).take(wanted).toArray().reverse()
  }

  #inRows(rows: Row[], wanted: number): SearchMatch[] {
    return matchesIn(rows.reverse(), this.#pattern, this.#toolOutput).take(wanted).toArray().reverse()
  }

  async #inLines(target: Target, offsets: number[], wanted: number): Promise<SearchMatch[]> {
    if (offsets.length === 0) return []
    for (let count = wanted; ; count *= 4) {
      const items = await target.store.itemsAt?.(target.file, offsets.slice(-count))
      // Where a nested row belongs cannot be told from its own line.
      if (!items || items.some(({ parent }) => parent !== undefined)) return this.inWhole(target, wanted)
      const matches = this.#inRows(foldRows(items), wanted)
      if (matches.length === wanted || count >= offsets.length) return matches
    }
  }
}
