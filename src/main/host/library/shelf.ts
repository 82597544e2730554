/**
 * One agent's sessions, kept in step with its store. Logs are read newest first, and again only once they change.
 * Nothing here rejects: a log that cannot be read is counted in `hint`, and hides no other.
 */
import { setImmediate as breathe } from 'node:timers/promises'
import { Failure, messageOf, type Problem, toProblem } from '../../../shared/problem'
import type { LogFile, LogSummary, SessionStore } from '../agents/store'
import { batches, coalesce } from './pacing'

/** Enough rows to fill a tall window. */
const firstScreen = 48
const readsAtOnce = 8
/** A session that is being written is listed anew at most this often. */
const restMs = 250

export interface Entry {
  file: LogFile
  /** Absent for a log that is not listed. */
  summary?: LogSummary
  /** The store's pass for the true title, once it has begun. */
  refining?: Promise<void>
}

export interface ShelfListener {
  changed(sessionId: string): void
  /** What has changed so far is worth showing now. */
  milestone(): void
  /** True stops the reading of older logs. */
  hasEnough(): boolean
}

export class Shelf {
  readonly store: SessionStore
  readonly entries = new Map<string, Entry>()
  complete = false
  readonly #listener: ShelfListener
  readonly #signal: AbortSignal
  readonly #failures = new Map<string, unknown>()
  /** Logs that change and that no scan gives, such as subagents'. */
  readonly #unlisted = new Set<string>()
  #scanProblems: Problem[] = []
  #due = { scan: false, everything: false, titles: false, ids: new Set<string>() }
  #loaded?: Promise<void>
  readonly #now = coalesce(() => this.#readDue())
  readonly #soon = coalesce(this.#now, restMs)

  constructor(store: SessionStore, listener: ShelfListener, signal: AbortSignal) {
    this.store = store
    this.#listener = listener
    this.#signal = signal
  }

  get hint(): Problem | undefined {
    const failures = [...this.#failures.values()]
    const problems = [...this.#scanProblems, ...failures.filter((error) => error instanceof Failure).map(toProblem)]
    const general = problems.find(({ key }) => key === 'library.unrecognised') ?? this.#scanProblems[0]
    if (general || failures.length === 0) return general
    const detail = [...this.#failures].slice(0, 5).map(([id, error]) => `${id}: ${messageOf(error)}`)
    return { key: 'library.unreadable', values: { count: failures.length }, detail: detail.join('\n') }
  }

  load(): Promise<void> {
    return (this.#loaded ??= this.#scan(false).then(() => {
      this.complete = true
      this.#listener.milestone()
    }))
  }

  /** `everything` also reads the logs that look unchanged. */
  rescan(everything = false): Promise<void> {
    this.#due.scan = true
    this.#due.everything ||= everything
    return this.#soon()
  }

  catchUp(scan: boolean): Promise<void> {
    this.#due.scan ||= scan
    return this.#now()
  }

  retitle(): Promise<void> {
    this.#due.titles = true
    return this.#soon()
  }

  reread(sessionId: string): Promise<void> {
    this.#due.ids.add(sessionId)
    return this.#soon()
  }

  /** Completes the entry's title, where the store needs a pass over the whole log for it. */
  refine(entry: Entry): Promise<void> {
    return (entry.refining ??= this.#refine(entry))
  }

  async #refine(entry: Entry): Promise<void> {
    if (!this.store.refine || !entry.summary) return
    // The first summary stands if this fails, and opening the session tells why.
    entry.summary = await this.store.refine(entry.file).catch(() => entry.summary)
    this.#listener.changed(entry.file.sessionId)
  }

  async #readDue(): Promise<void> {
    await this.load()
    const { scan, everything, titles, ids } = this.#due
    this.#due = { scan: false, everything: false, titles: false, ids: new Set() }
    const strangers: string[] = []
    for (const id of ids.difference(this.#unlisted)) {
      const known = this.entries.get(id)
      const file = await this.store.locate(id, known?.file.path).catch(() => undefined)
      if (!file) this.#remove(id)
      else if (!known) strangers.push(id)
      else if (this.#isNews(file)) await this.#read(file)
    }
    // Only a scan tells a new session from a subagent.
    if (scan || strangers.length > 0) await this.#scan(everything)
    for (const id of strangers) if (!this.entries.has(id)) this.#unlisted.add(id)
    // A scan stands in for events that may have been missed.
    const retitled = titles || scan ? this.store.retitled?.() : undefined
    await this.#readAll(retitled?.flatMap((id) => this.entries.get(id)?.file ?? []) ?? [])
    this.#listener.milestone()
  }

  async #scan(everything: boolean): Promise<void> {
    const { files, problems } = await this.store.scan().catch((error: unknown) => ({
      files: [...this.entries.values()].map(({ file }) => file),
      problems: [toProblem(error)],
    }))
    this.#scanProblems = problems
    // Of two logs with one id, the newer is the session.
    const newest = new Map<string, LogFile>()
    for (const file of files.sort(newestFirst)) if (!newest.has(file.sessionId)) newest.set(file.sessionId, file)
    for (const id of this.entries.keys()) if (!newest.has(id)) this.#remove(id)
    const due = [...newest.values()].filter((file) => everything || this.#isNews(file))
    await this.#readAll(due.slice(0, firstScreen))
    if (due.length <= firstScreen) return
    this.#listener.milestone()
    await this.#readAll(due.slice(firstScreen))
  }

  async #readAll(files: LogFile[]): Promise<void> {
    for (const batch of batches(files, readsAtOnce)) {
      if (this.#signal.aborted || this.#listener.hasEnough()) return
      await Promise.all(batch.map((file) => this.#read(file)))
      await breathe()
    }
  }

  #isNews(file: LogFile): boolean {
    return this.#failures.has(file.sessionId) || !isSameLog(file, this.entries.get(file.sessionId)?.file)
  }

  async #read(file: LogFile): Promise<void> {
    const { sessionId } = file
    const earlier = this.entries.get(sessionId)
    let summary: LogSummary | undefined
    try {
      summary = await this.store.summarize(file)
      this.#failures.delete(sessionId)
    } catch (error) {
      this.#failures.set(sessionId, error)
    }
    // A refined title stays until the next one is ready, so that it does not flicker while the log is written.
    if (summary && earlier?.summary?.title && this.store.refine) summary = { ...summary, title: earlier.summary.title }
    this.#unlisted.delete(sessionId)
    this.entries.set(sessionId, { file, summary })
    this.#listener.changed(sessionId)
  }

  #remove(sessionId: string): void {
    this.#failures.delete(sessionId)
    if (this.entries.delete(sessionId)) this.#listener.changed(sessionId)
  }
}

export function newestFirst(a: LogFile, b: LogFile): number {
  return b.modifiedAt - a.modifiedAt
}

export function isSameLog(a: LogFile, b: LogFile | undefined): boolean {
  return a.path === b?.path && a.size === b.size && a.modifiedAt === b.modifiedAt
}
