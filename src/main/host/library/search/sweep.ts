/**
 * One search across sessions. Each is searched the cheapest way that is exact: not at all where its signature lacks a word,
 * in memory where its prose is kept, and otherwise in its store. Those whose title matches go first and then the newest,
 * so the best results tend to be the first.
 */
import type { Problem } from '../../../../shared/problem'
import { isInPeriod, type SearchProgress } from '../../../../shared/search'
import { Slices } from '../../slices'
import type { Catalog, Listed } from '../catalog'
import type { Target } from '../read-all'
import { timeOf } from '../stored-list'
import type { Crew } from './crew'
import { nameOf } from './helper'
import { find, type Findings, quotes, resultOf } from './matches'
import type { Memory } from './memory'
import { Progress } from './progress'
import { type Prose, unpacked } from './prose'
import type { Query } from './query'
import { Scan, scanAll, type Scanned, type Subject } from './scan'
import { mayHold } from './signature'

interface Planned extends Subject, Listed {
  prose?: Prose
  /** Where its answer will be, when it is searched in a batch. */
  shared?: { result: Promise<Scanned>; index: number }
}

interface Parts {
  catalog: Catalog
  memory: Memory
  crew: Crew
}

export class Sweep {
  readonly #parts: Parts
  readonly #query: Query
  readonly #signal: AbortSignal
  #unreadable = 0

  constructor(parts: Parts, query: Query, signal: AbortSignal) {
    this.#parts = parts
    this.#query = query
    this.#signal = signal
  }

  async run(listener: (progress: SearchProgress) => void): Promise<void> {
    const { catalog } = this.#parts
    const query = this.#query
    const { asked } = query
    await catalog.catchUp(asked.agent)
    const all = await catalog.listed(asked)
    const isDated = asked.since !== undefined || asked.until !== undefined
    const listed = isDated ? all.filter(({ entry }) => isInPeriod(asked, timeOf(entry))) : all
    const plan = await this.#plan(listed)
    using progress = new Progress(listed.length, listed.length - plan.length, listener)
    const wanted = () => (progress.found < quotes.first ? quotes.each : quotes.later)
    const stored = plan.filter(({ prose }) => !prose)
    const scan = this.#scan<Planned>()
    const slices = new Slices()
    // Until every title is known, any session may turn out to be among the best.
    let mayEndEarly = asked.newestFirst || !plan.some(isTitleOpen)
    let [isStarted, certain] = [false, 0]

    const add = async (subject: Planned, findings: Findings | undefined): Promise<void> => {
      const { list, entry } = subject
      if (findings && subject.isTitleOpen) await list.refine(entry)
      const found = resultOf(findings, entry.summary?.title, query, wanted())
      progress.add(
        found && entry.summary && { ...catalog.describe(list.agent, entry.session, entry.summary), ...found },
      )
      if (found && (asked.newestFirst || found.rank === 'title' || found.rank === 'phrase')) certain++
      if (stored.length > 0) progress.showFirstScreen()
      if (slices.isOver) await slices.next()
      this.#signal.throwIfAborted()
    }

    for (const subject of plan) {
      if (mayEndEarly && certain >= (asked.limit ?? Infinity)) return progress.finish(this.#problem(scan))
      if (subject.prose) {
        await add(subject, find(unpacked(subject.prose), query, wanted(), subject.cwd))
        continue
      }
      // Starting a process holds this thread up, so what memory can show goes first.
      if (!isStarted) await this.#start(scan, stored, wanted)
      isStarted = true
      const findings = subject.shared ? await this.#answer(subject.shared) : await scan.next(subject, wanted())
      if (findings !== 'later') await add(subject, findings)
      else if (asked.newestFirst) mayEndEarly = false
    }
    for await (const [subject, findings] of scan.rest()) await add(subject, findings)
    progress.finish(this.#problem(scan))
  }

  /** The sessions that may match, in the order to search them. */
  async #plan(listed: readonly Listed[]): Promise<Planned[]> {
    const { memory } = this.#parts
    const query = this.#query
    // A signature says nothing of the title.
    for (const each of listed.filter(isTitleOpen)) if (memory.get(targetOf(each))) await each.list.refine(each.entry)
    const plan = listed.map((each) => this.#planned(each)).filter((each) => each !== undefined)
    const isTitled = ({ title }: Planned) => !query.asked.newestFirst && query.areAllInTitle(title)
    return [...plan.filter(isTitled), ...plan.filter((each) => !isTitled(each))]
  }

  /** Undefined for a session that its signature rules out. */
  #planned(listed: Listed): Planned | undefined {
    const query = this.#query
    const { list, entry } = listed
    const target = targetOf(listed)
    const kept = query.toolOutput ? undefined : this.#parts.memory.get(target)
    const { title, cwd = '' } = entry.summary ?? {}
    if (kept) {
      for (const term of query.terms)
        if (!mayHold(kept.signature, term.probe) && !query.isInTitle(term, title)) return undefined
      if (query.fileName && !mayHold(kept.signature, query.fileName.probe)) return undefined
    }
    const { agent, source, session } = target
    return { agent, source, session, list, entry, title, cwd, isTitleOpen: isTitleOpen(listed), prose: kept?.prose }
  }

  #scan<S extends Subject>(): Scan<S> {
    return new Scan(this.#query, (target, reading) => this.#parts.memory.read(target, reading), this.#signal)
  }

  async #start(scan: Scan<Planned>, stored: readonly Planned[], wanted: () => number): Promise<void> {
    const { memory, crew } = this.#parts
    await scan.start(stored.filter((subject) => !isShared(subject)))
    const shares = crew.share<Planned, Scanned>(
      stored.filter(isShared),
      {
        here: (batch) => scanAll(this.#scan(), batch, wanted()),
        there: async (helper, batch) => {
          const sessions = batch.map((own) => ({
            ...nameOf(own),
            cwd: own.cwd,
            title: own.title,
            isTitleOpen: own.isTitleOpen,
          }))
          const { extracts, ...scanned } = await helper.call('scan', sessions, this.#query.asked, wanted())
          for (const [index, subject] of batch.entries()) if (extracts[index]) memory.keep(subject, extracts[index])
          return scanned
        },
      },
      this.#signal,
    )
    for (const { batch, result } of shares)
      for (const [index, subject] of batch.entries()) subject.shared = { result, index }
  }

  async #answer({ result, index }: NonNullable<Planned['shared']>): Promise<Findings | undefined> {
    const { findings, unreadable } = await result
    if (index === 0) this.#unreadable += unreadable
    return findings[index]
  }

  #problem(scan: Scan<Planned>): Problem | undefined {
    const count = this.#unreadable + scan.unreadable
    if (count > 0) return { key: 'library.unsearched', values: { count } }
    // What could not be listed was not searched either.
    const hints = this.#parts.catalog.hints()
    const { agent } = this.#query.asked
    return agent === undefined ? Object.values(hints)[0] : hints[agent]
  }
}

export function targetOf({ list: { agent, source }, entry: { session } }: Listed): Target {
  return { agent, source, session }
}

/** Sources that search on this thread share the work with helpers. The others have their own ways to use every core. */
export function isShared({ source: { search } }: Target): boolean {
  return !search || search.isOnThread === true
}

function isTitleOpen({ list, entry }: Listed): boolean {
  return list.source.refine !== undefined && !entry.isRefined
}
