/**
 * The list of all agents' sessions, as patches. Each store is read on its own, so a slow one holds up no other.
 * File events are only hints to look again, and whatever has no event (a holder that died, a folder that went, a log
 * beyond the watcher's limit) is polled for.
 */
import { setMaxListeners } from 'node:events'
import {
  type ListPatch,
  localRef,
  sessionKey,
  type SessionRef,
  type SessionSummary,
  thisMachine,
} from '../../../shared/session'
import type { LogFile, LogSummary, SessionStore } from '../agents/store'
import { isWithin } from '../../paths'
import { Folders } from './folders'
import type { Scope } from './library'
import { coalesce, poll } from './pacing'
import { Refiner } from './refiner'
import { type Entry, newestFirst, Shelf } from './shelf'
import { TreeWatcher } from './tree-watcher'

/** Changes short of a milestone gather this long into one patch. */
const patchMs = 150
const holderPollMs = 2000
const folderPollMs = 5000
const unwatchedPollMs = 4000

export interface Listed {
  shelf: Shelf
  entry: Entry
}

interface Section {
  shelf: Shelf
  refiner: Refiner
  held: Set<string>
  /** Sessions that have changed since the last patch. */
  changed: Set<string>
  /** Sessions that the listener has. */
  published: Set<string>
}

export class Catalog {
  readonly #sections: Section[]
  readonly #lifetime = new AbortController()
  readonly #folders = new Folders((cwd) => this.#folderChanged(cwd))
  #listener?: (patch: ListPatch) => void
  #lastStatus?: string
  #timer?: NodeJS.Timeout

  /** With `only`, each store is read just as far as its newest sessions in that scope. */
  constructor(stores: readonly SessionStore[], only?: { scope: Scope; limit: number }) {
    const { signal } = this.#lifetime
    setMaxListeners(0, signal)
    this.#sections = stores.map((store) => {
      const inScope = new Set<string>()
      const shelf: Shelf = new Shelf(
        store,
        {
          changed: (sessionId) => {
            if (only && isListedIn(only.scope, shelf.entries.get(sessionId))) inScope.add(sessionId)
            this.#touch(section, sessionId)
          },
          hasEnough: () => only !== undefined && inScope.size >= only.limit,
          milestone: () => {
            this.#publish()
            if (this.#listener) section.refiner.wake()
          },
        },
        signal,
      )
      const refiner = new Refiner(shelf, signal)
      const section: Section = { shelf, refiner, held: new Set(), changed: new Set(), published: new Set() }
      return section
    })
  }

  /** Starts watching. A catalog has one listener for life. */
  watch(listener: (patch: ListPatch) => void): void {
    this.#listener = listener
    for (const section of this.#sections) void this.#keepCurrent(section)
    poll(() => this.#folders.checkAll(), folderPollMs, this.#lifetime.signal)
  }

  async refresh(): Promise<void> {
    await Promise.all([
      this.#folders.checkAll(),
      ...this.#sections.flatMap((section) => [section.shelf.rescan(true), this.#checkHolders(section)]),
    ])
    this.#publish()
  }

  /** Takes in every change that is known of, without the usual rests. With no watcher, that needs a scan. */
  async catchUp(agent?: string): Promise<void> {
    await Promise.all(this.#sectionsOf(agent).map(({ shelf }) => shelf.catchUp(!this.#listener && shelf.complete)))
  }

  prioritize(refs: SessionRef[]): void {
    for (const { shelf, refiner } of this.#sections) {
      refiner.prioritize(refs.filter(({ agent }) => agent === shelf.store.agent).map(({ sessionId }) => sessionId))
    }
  }

  /** The sessions in scope, newest first, once all are known. */
  async listed(scope: Scope): Promise<Listed[]> {
    const sections = this.#sectionsOf(scope.agent)
    await Promise.all(sections.map(({ shelf }) => shelf.load()))
    return sections
      .flatMap(({ shelf }) => Array.from(shelf.entries.values(), (entry) => ({ shelf, entry })))
      .filter(({ entry }) => isListedIn(scope, entry))
      .sort((a, b) => newestFirst(a.entry.file, b.entry.file))
  }

  /** The newest sessions in scope, as they are now, with every title and mark. */
  async list(scope: Scope, limit?: number): Promise<Pick<ListPatch, 'upserts' | 'hints'>> {
    await this.catchUp(scope.agent)
    const listed = (await this.listed(scope)).slice(0, limit)
    for (const { shelf, entry } of listed) await shelf.refine(entry)
    const cwds = listed.map(({ entry }) => entry.summary?.cwd ?? '')
    await this.checkMarks(cwds, scope.agent)
    const upserts = listed.flatMap(({ shelf, entry: { file, summary } }) =>
      summary ? [this.describe(shelf.store.agent, file, summary)] : [],
    )
    return { upserts, hints: this.hints() }
  }

  /** Looks up the marks that are otherwise filled in afterwards. */
  async checkMarks(cwds: Iterable<string>, agent?: string): Promise<void> {
    const sections = this.#sectionsOf(agent)
    await Promise.all([
      ...Array.from(new Set(cwds), (cwd) => this.#folders.check(cwd)),
      ...sections.map((section) => this.#checkHolders(section)),
    ])
  }

  entry({ agent, sessionId }: SessionRef): Entry | undefined {
    return this.#section(agent)?.shelf.entries.get(sessionId)
  }

  describe(agent: string, { sessionId, modifiedAt }: LogFile, summary: LogSummary): SessionSummary {
    const session: SessionSummary = {
      machine: thisMachine,
      agent,
      sessionId,
      ...summary,
      updatedAt: Math.max(0, Math.floor(Math.min(summary.updatedAt ?? modifiedAt, modifiedAt))),
    }
    if (this.#folders.isMissing(summary.cwd)) session.folderMissing = true
    if (this.#section(agent)?.held.has(sessionId)) session.held = true
    return session
  }

  hints(): ListPatch['hints'] {
    return Object.fromEntries(
      this.#sections.flatMap(({ shelf: { store, hint } }) => (hint ? [[store.agent, hint]] : [])),
    )
  }

  close(): void {
    this.#listener = undefined
    this.#lifetime.abort()
    clearTimeout(this.#timer)
  }

  #sectionsOf(agent: string | undefined): Section[] {
    return this.#sections.filter(({ shelf }) => agent === undefined || shelf.store.agent === agent)
  }

  #section(agent: string): Section | undefined {
    return this.#sections.find(({ shelf }) => shelf.store.agent === agent)
  }

  async #keepCurrent(section: Section): Promise<void> {
    const { shelf } = section
    const { signal } = this.#lifetime
    await shelf.load()
    if (signal.aborted) return
    const checkHolders = coalesce(() => this.#checkHolders(section), holderPollMs / 4)
    const changed = (path: string): void => {
      const affected = shelf.store.affects(path)
      if (affected === 'holders') void checkHolders()
      else if (affected === 'titles') void shelf.retitle()
      else if (affected === 'unknown') void shelf.rescan()
      else if (affected) {
        void shelf.reread(affected.sessionId)
        // Taking a lock has no event, but whoever writes a log may well hold it.
        if (!section.held.has(affected.sessionId)) void checkHolders()
      }
    }
    const reshaped = (): void => void shelf.rescan()
    const watchers = shelf.store.roots.map((root) => new TreeWatcher(root, { changed, reshaped }))
    signal.addEventListener('abort', () => watchers.forEach((watcher) => watcher.close()))
    await Promise.all([checkHolders(), ...watchers.map((watcher) => watcher.start())])
    // For what was written between the first scan and the first watch.
    await shelf.rescan()
    poll(() => this.#checkHolders(section), holderPollMs, signal)
    poll(async () => (watchers.some(({ partial }) => partial) ? shelf.rescan() : undefined), unwatchedPollMs, signal)
  }

  async #checkHolders(section: Section): Promise<void> {
    const holders = await section.shelf.store.holders().catch(() => [])
    const held = new Set(holders.map(({ sessionId }) => sessionId))
    const changed = held.symmetricDifference(section.held)
    section.held = held
    for (const sessionId of changed) this.#touch(section, sessionId)
  }

  #folderChanged(cwd: string): void {
    for (const section of this.#sections) {
      for (const [sessionId, { summary }] of section.shelf.entries) {
        if (summary?.cwd === cwd) this.#touch(section, sessionId)
      }
    }
  }

  #touch(section: Section, sessionId: string): void {
    section.changed.add(sessionId)
    // Each patch costs the window a sort of the whole list, so a long one arrives in ever larger parts.
    const { complete, entries } = section.shelf
    const delayMs = complete ? patchMs : Math.max(patchMs, entries.size / 10)
    if (this.#listener) this.#timer ??= setTimeout(() => this.#publish(), delayMs)
  }

  #publish(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#listener) return
    const complete = this.#sections.every(({ shelf }) => shelf.complete)
    const patch: ListPatch = { upserts: [], removed: [], hints: this.hints(), complete }
    for (const { shelf, changed, published } of this.#sections) {
      const { agent } = shelf.store
      for (const sessionId of changed) {
        const entry = shelf.entries.get(sessionId)
        if (entry?.summary) {
          patch.upserts.push(this.describe(agent, entry.file, entry.summary))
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

function isListedIn({ cwd }: Scope, entry: Entry | undefined): boolean {
  return entry?.summary !== undefined && (cwd === undefined || isWithin(entry.summary.cwd, cwd))
}
