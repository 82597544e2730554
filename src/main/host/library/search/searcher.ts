/**
 * Runs searches and streams their results. After a search it reads the sessions into memory for the next one, and once
 * searching has stopped it forgets their prose. Someone who never searches pays for none of it.
 */
import { toProblem } from '../../../../shared/problem'
import type { SearchProgress, SearchQuery } from '../../../../shared/search'
import type { SessionRef, SessionSummary } from '../../../../shared/session'
import type { Environment } from '../../environment'
import { Catalog } from '../catalog'
import type { Reading, Target } from '../read-all'
import { Crew, type CrewOptions } from './crew'
import { extractOf, readVisible } from './extract'
import { nameOf } from './helper'
import { find } from './matches'
import { Memory } from './memory'
import { unpacked } from './prose'
import { Query } from './query'
import { Scan } from './scan'
import { isShared, Sweep, targetOf } from './sweep'

const warmAfterMs = 300
const forgetAfterMs = 30 * 60 * 1000

type Listener = (progress: SearchProgress) => void

interface Sessions {
  catalog(): Promise<Catalog>
  isWatched(): boolean
  environmentOf(agent: string): Environment
  open(ref: SessionRef): Promise<Target>
  describe(target: Target): Promise<SessionSummary>
}

export interface SearcherOptions extends Partial<CrewOptions> {
  proseBytes?: number
}

export class Searcher {
  readonly #sessions: Sessions
  readonly #memory: Memory
  readonly #crew: Crew
  #running = 0
  /** Aborts what is done between searches. */
  #idle = new AbortController()
  #hasSwept = false
  #wantsWarming = false

  constructor(sessions: Sessions, { proseBytes, ...crewOptions }: SearcherOptions = {}) {
    this.#sessions = sessions
    this.#memory = new Memory(proseBytes)
    this.#crew = new Crew(sessions.environmentOf, crewOptions)
  }

  async search(asked: SearchQuery, listener: Listener, signal: AbortSignal): Promise<void> {
    this.#idle.abort()
    this.#running++
    const report: Listener = (progress) => signal.aborted || listener(progress)
    const nothing = { results: [], searched: 0, total: 0, done: true }
    try {
      const query = new Query(asked)
      await this.#memory.catchUp()
      if (query.isEmpty) report(nothing)
      else if (asked.session) report(await this.#within(asked.session, query, signal))
      else await this.#across(query, report, signal)
    } catch (error) {
      report({ ...nothing, problem: toProblem(error) })
    }
    this.#wantsWarming ||= !asked.session
    if (--this.#running === 0) this.#rest()
  }

  /** The user is about to type, which is time enough to start the helpers. */
  async prepare(): Promise<void> {
    const listed = await (await this.#sessions.catalog()).listed({})
    this.#crew.prepare(listed.map(targetOf).filter((target) => isShared(target) && !this.#memory.get(target)))
  }

  close(): Promise<void> {
    this.#running = Infinity
    this.#idle.abort()
    return this.#crew.end()
  }

  async #within(ref: SessionRef, query: Query, signal: AbortSignal): Promise<SearchProgress> {
    const memory = this.#memory
    const target = await this.#sessions.open(ref)
    const session = await this.#sessions.describe(target)
    const prose = query.toolOutput ? undefined : memory.get(target)?.prose
    const subject = { ...target, cwd: session.cwd, isTitleOpen: false }
    const readAll = async (_: Target, reading: Reading) => {
      const visible = await readVisible(target, reading)
      // For the next key press, once this one has its answer.
      setImmediate(() => memory.keep(target, extractOf(visible, true)))
      return visible.passages
    }
    const findings = prose
      ? find(unpacked(prose), query, Infinity, session.cwd)
      : await new Scan(query, readAll, signal).inFull(subject, Infinity)
    return {
      results: findings?.rank === 'phrase' ? [{ ...session, ...findings }] : [],
      searched: 1,
      total: 1,
      done: true,
    }
  }

  async #across(query: Query, report: Listener, signal: AbortSignal): Promise<void> {
    // The command line searches once and has no list, most of which it can do without.
    const isOneOff = !this.#hasSwept && !this.#sessions.isWatched()
    this.#hasSwept = true
    const whole = await this.#sessions.catalog()
    const sought = { text: query.lead.text, toolOutput: query.toolOutput }
    const narrowed = whole.sources
      .entries()
      .map(([id, source]) => [id, source.narrowed?.(sought, signal) ?? source] as const)
    const catalog = isOneOff ? new Catalog(new Map(narrowed)) : whole
    try {
      await new Sweep({ catalog, memory: this.#memory, crew: this.#crew }, query, signal).run(report)
    } finally {
      if (isOneOff) catalog.close()
    }
  }

  #rest(): void {
    const { signal } = (this.#idle = new AbortController())
    const timers = [
      setTimeout(() => void this.#warm(signal), warmAfterMs).unref(),
      setTimeout(() => this.#memory.forgetProse(), forgetAfterMs).unref(),
    ]
    signal.addEventListener('abort', () => timers.forEach(clearTimeout))
  }

  async #warm(signal: AbortSignal): Promise<void> {
    if (!this.#wantsWarming) return
    const memory = this.#memory
    const listed = await (await this.#sessions.catalog()).listed({})
    const targets = listed.map(targetOf)
    memory.keepOnly(targets)
    const due = targets.filter((target) => memory.lacks(target))

    async function here(batch: Target[]): Promise<void> {
      // A session that cannot be read is reported by the search that meets it.
      for (const target of batch) if (memory.lacks(target)) await memory.read(target, { signal }).catch(() => {})
    }
    const shares = this.#crew.share(
      due,
      {
        here,
        async there(helper, batch) {
          const withProse = batch.some(({ session }) => memory.hasRoomFor(session))
          const lacking = withProse ? batch : batch.filter((target) => !memory.get(target))
          const extracts = await helper.call('extract', lacking.map(nameOf), withProse)
          for (const [index, target] of lacking.entries()) if (extracts[index]) memory.keep(target, extracts[index])
          await here(batch)
        },
      },
      signal,
    )
    await Promise.allSettled(shares.map(({ result }) => result))
    if (!signal.aborted) this.#wantsWarming = false
  }
}
