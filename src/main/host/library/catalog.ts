/**
 * The list of all agents' sessions, as patches. Each source is read on its own, so a slow one holds up no other.
 * What a source reports is only a hint to look again, and what has no event (a holder that died, a folder that went)
 * is polled for.
 */
import { setMaxListeners } from 'node:events'
import type { Presence } from '../../../shared/presence'
import {
  type ListPatch,
  localRef,
  sessionKey,
  type SessionRef,
  type SessionSummary,
  thisMachine,
} from '../../../shared/session'
import { isWithin } from '../../paths'
import type { Change, StoredSession, StoredSummary } from '../agents/source'
import { afterLaunch, poll } from '../pacing'
import { FirstScreen } from './first-screen'
import { Folders } from './folders'
import { Holdings } from './holdings'
import type { Listing, Scope } from './library'
import { Refiner } from './refiner'
import type { Sources } from './sources'
import { type Entry, newestFirst, StoredList, timeOf } from './stored-list'

/** Changes short of a milestone gather this long into one patch. */
const patchMs = 150
/** The first screen gets the cores to itself until it is shown, but no longer than this. */
const headStartMs = 600
const holderPollMs = 2000
const folderPollMs = 5000

export interface Listed {
  list: StoredList
  entry: Entry
}

interface Section {
  list: StoredList
  refiner: Refiner
  holdings: Holdings
  /** Sessions that have changed since the last patch. */
  changed: Set<string>
  /** Sessions that the listener has. */
  published: Set<string>
}

export class Catalog {
  readonly sources: Sources
  readonly #sections: Section[]
  readonly #lifetime = new AbortController()
  readonly #folders = new Folders((cwd) => this.#folderChanged(cwd))
  readonly #headStart = Promise.withResolvers<void>()
  #listener?: (patch: ListPatch) => void
  #presenceListener?: (presences: Presence[]) => void
  #lastStatus?: string
  #timer?: NodeJS.Timeout

  /** With `only`, each source is read just as far as its newest sessions in that scope. */
  constructor(sources: Sources, only?: { scope: Scope; limit: number }) {
    const { signal } = this.#lifetime
    setMaxListeners(0, signal)
    this.sources = sources
    const firstScreen = new FirstScreen()
    this.#sections = Array.from(sources, ([agent, source]) => {
      const timesInScope: number[] = []
      const list: StoredList = new StoredList(
        agent,
        source,
        {
          firstScreen,
          changed: (sessionId) => {
            const entry = list.entries.get(sessionId)
            // Asked now, the disk has mostly answered by the time of the patch.
            if (this.#listener && entry?.summary) this.#folders.marksOf(entry.summary.cwd)
            if (only && entry && isListedIn(only.scope, entry)) timesInScope.push(timeOf(entry))
            this.#touch(section, sessionId)
          },
          beforeRest: () => this.#listener && this.#headStart.promise,
          hasEnough: (latest) =>
            only !== undefined &&
            timesInScope.length >= only.limit &&
            timesInScope.filter((time) => time >= latest).length >= only.limit,
          milestone: () => {
            this.#publish()
            if (this.#listener) void this.#headStart.promise.then(() => section.refiner.wake())
          },
        },
        signal,
      )
      const refiner = new Refiner(list, signal)
      const heldChanged = (sessionId: string) => this.#touch(section, sessionId)
      const holdings = new Holdings(list, { heldChanged, presencesChanged: () => this.#publishPresences() }, signal)
      const section: Section = { list, refiner, holdings, changed: new Set(), published: new Set() }
      return section
    })
  }

  /** Starts watching. A catalog has one listener for life. */
  watch(listener: (patch: ListPatch) => void, presenceListener: (presences: Presence[]) => void): void {
    this.#listener = listener
    this.#presenceListener = presenceListener
    this.#publishPresences()
    setTimeout(this.#headStart.resolve, headStartMs)
    for (const section of this.#sections) void this.#keepCurrent(section)
    afterLaunch(() => this.sources.forEach(({ search }) => search?.prepare?.()))
    poll(() => this.#folders.checkAll(), folderPollMs, this.#lifetime.signal)
  }

  async refresh(): Promise<void> {
    await Promise.all([
      this.#folders.checkAll(),
      ...this.#sections.flatMap((section) => [section.list.rescan(true), section.holdings.look()]),
    ])
    this.#publish()
  }

  /** Takes in every change that is known of, without the usual rests. With no watcher, that needs a scan. */
  async catchUp(agent?: string): Promise<void> {
    await Promise.all(this.#sectionsOf(agent).map(({ list }) => list.catchUp(!this.#listener && list.complete)))
  }

  prioritize(refs: SessionRef[]): void {
    if (refs.length > 0) this.#headStart.resolve()
    for (const { list, refiner } of this.#sections) {
      refiner.prioritize(refs.filter(({ agent }) => agent === list.agent).map(({ sessionId }) => sessionId))
    }
  }

  /** The sessions in scope, newest first, once all are known. */
  async listed(scope: Scope): Promise<Listed[]> {
    const sections = this.#sectionsOf(scope.agent)
    await Promise.all(sections.map(({ list }) => list.load()))
    return sections
      .flatMap(({ list }) => Array.from(list.entries.values(), (entry) => ({ list, entry })))
      .filter(({ entry }) => isListedIn(scope, entry))
      .sort((a, b) => newestFirst(a.entry, b.entry))
  }

  /** The newest sessions in scope, as they are now, with every title and mark. */
  async list(scope: Scope, limit?: number): Promise<Listing> {
    await this.catchUp(scope.agent)
    const listed = (await this.listed(scope)).slice(0, limit)
    for (const { list, entry } of listed) await list.refine(entry)
    const cwds = new Set(listed.map(({ entry }) => entry.summary?.cwd ?? ''))
    const [presences] = await Promise.all([this.presences(), ...Array.from(cwds, (cwd) => this.#folders.check(cwd))])
    const upserts = listed.flatMap(({ list, entry: { session, summary } }) =>
      summary ? [this.describe(list.agent, session, summary)] : [],
    )
    return { upserts, hints: this.hints(), presences }
  }

  /** What each live session is doing at this moment, of those that have been listed. */
  async presences(): Promise<Presence[]> {
    await Promise.all(this.#sections.map(({ holdings }) => holdings.lookAnew()))
    return this.#sections.flatMap(({ holdings }) => holdings.presences)
  }

  /** Looks up the marks that are otherwise filled in afterwards. */
  async checkMarks(cwds: string[], agent: string): Promise<void> {
    await Promise.all([...cwds.map((cwd) => this.#folders.check(cwd)), this.#section(agent)?.holdings.check()])
  }

  entry({ agent, sessionId }: SessionRef): Entry | undefined {
    return this.#section(agent)?.list.entries.get(sessionId)
  }

  describe(agent: string, stored: StoredSession, summary: StoredSummary): SessionSummary {
    const { sessionId } = stored
    const session: SessionSummary = {
      machine: thisMachine,
      agent,
      sessionId,
      ...summary,
      ...this.#folders.marksOf(summary.cwd),
      updatedAt: timeOf({ session: stored, summary }),
    }
    if (this.#section(agent)?.holdings.held.has(sessionId)) session.held = true
    return session
  }

  hints(): ListPatch['hints'] {
    return Object.fromEntries(this.#sections.flatMap(({ list: { agent, hint } }) => (hint ? [[agent, hint]] : [])))
  }

  close(): void {
    this.#listener = this.#presenceListener = undefined
    this.#lifetime.abort()
    clearTimeout(this.#timer)
  }

  #sectionsOf(agent: string | undefined): Section[] {
    return this.#sections.filter(({ list }) => agent === undefined || list.agent === agent)
  }

  #section(agent: string): Section | undefined {
    return this.#sections.find(({ list }) => list.agent === agent)
  }

  async #keepCurrent({ list, holdings }: Section): Promise<void> {
    const { signal } = this.#lifetime
    await list.load()
    if (signal.aborted) return
    const changed = async (change: Change): Promise<void> => {
      if (change === 'holders') return holdings.lookSoon()
      if (change === 'list') await list.rescan()
      else if (holdings.knows(change.sessionId)) {
        // Its mark goes first, since the list takes the window longer.
        await holdings.written(change.sessionId)
        return list.reread(change.sessionId)
      } else await list.reread(change.sessionId)
      // A session may have just been listed. And taking a lock has no event, but whoever writes may well hold it.
      void holdings.lookLater()
    }
    await Promise.all([holdings.look(), list.source.watch(changed, signal)])
    // For what was written between the first scan and the first watch.
    await list.rescan()
    if (list.source.holders) poll(holdings.look, holderPollMs, signal)
  }

  #publishPresences(): void {
    this.#presenceListener?.(this.#sections.flatMap(({ holdings }) => holdings.presences))
  }

  #folderChanged(cwd: string): void {
    for (const section of this.#sections) {
      for (const [sessionId, { summary }] of section.list.entries) {
        if (summary?.cwd === cwd) this.#touch(section, sessionId)
      }
    }
  }

  #touch(section: Section, sessionId: string): void {
    section.changed.add(sessionId)
    // Each patch costs the window a sort of the whole list, so a long one arrives in ever larger parts.
    const { complete, entries } = section.list
    const delayMs = complete ? patchMs : Math.max(patchMs, entries.size / 10)
    if (this.#listener) this.#timer ??= setTimeout(() => this.#publish(), delayMs)
  }

  #publish(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#listener) return
    const complete = this.#sections.every(({ list }) => list.complete)
    const patch: ListPatch = { upserts: [], removed: [], hints: this.hints(), complete }
    for (const { list, changed, published } of this.#sections) {
      const { agent } = list
      for (const sessionId of changed) {
        const entry = list.entries.get(sessionId)
        if (entry?.summary) {
          patch.upserts.push(this.describe(agent, entry.session, entry.summary))
          published.add(sessionId)
        } else if (published.delete(sessionId)) patch.removed.push(sessionKey(localRef(agent, sessionId)))
      }
      changed.clear()
    }
    const status = JSON.stringify([patch.hints, complete])
    if (patch.upserts.length + patch.removed.length === 0 && status === this.#lastStatus) return
    this.#lastStatus = status
    patch.upserts.sort((a, b) => b.updatedAt - a.updatedAt)
    this.#listener(patch)
  }
}

function isListedIn({ cwd }: Scope, entry: Entry): boolean {
  return entry.summary !== undefined && (cwd === undefined || isWithin(entry.summary.cwd, cwd))
}
