/**
 * One agent's sessions, kept in step with its source. They are read newest first, and again only once they change.
 * Nothing here rejects: a session that cannot be read is counted in `hint`, and hides no other.
 */
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Failure, messageOf, type Problem, toProblem } from '../../../shared/problem'
import type { SessionSource, StoredSession, StoredSummary } from '../agents/source'
import { coalesce } from '../pacing'
import { type FirstScreen, firstScreenRows } from './first-screen'

const readsAtOnce = 8
/** A session that is being written is listed anew at most this often. */
const restMs = 250
/** Whoever follows a session gets the next frame, and the list a later one. */
const followerMs = 20

export interface Entry {
  session: StoredSession
  /** Absent for a session that is not listed. */
  summary?: StoredSummary
  /** The source's pass for the true title, once it has begun. */
  refining?: Promise<void>
  /** That pass has ended. */
  isRefined?: boolean
}

interface Listener {
  firstScreen: FirstScreen
  changed(sessionId: string): void
  /** What has changed so far is worth showing now. */
  milestone(): void
  /** Resolves when the sessions beyond the first screen may be read. */
  beforeRest(): Promise<void> | undefined
  /** True stops the reading of the other sessions, none of which has a turn later than `latest`. */
  hasEnough(latest: number): boolean
}

export class StoredList {
  readonly agent: string
  readonly source: SessionSource
  readonly entries = new Map<string, Entry>()
  complete = false
  readonly #listener: Listener
  readonly #signal: AbortSignal
  readonly #failures = new Map<string, unknown>()
  /** Sessions that change and that the source does not list, such as subagents'. */
  readonly #unlisted = new Set<string>()
  #scanProblems: Problem[] = []
  #due = { scan: false, everything: false, ids: new Set<string>() }
  #loaded?: Promise<void>
  readonly #now = coalesce(() => this.#readDue())
  readonly #soon = coalesce(this.#now, restMs)

  constructor(agent: string, source: SessionSource, listener: Listener, signal: AbortSignal) {
    this.agent = agent
    this.source = source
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

  /** `everything` also reads the sessions that look unchanged. */
  rescan(everything = false): Promise<void> {
    this.#due.scan = true
    this.#due.everything ||= everything
    return this.#soon()
  }

  catchUp(scan: boolean): Promise<void> {
    this.#due.scan ||= scan
    return this.#now()
  }

  async reread(sessionId: string): Promise<void> {
    this.#due.ids.add(sessionId)
    await sleep(followerMs)
    return this.#soon()
  }

  /** Completes the entry's title, where the source needs a pass over the whole session for it. */
  refine(entry: Entry): Promise<void> {
    return (entry.refining ??= this.#refine(entry))
  }

  async #refine(entry: Entry): Promise<void> {
    const { session, summary: earlier } = entry
    if (!this.source.refine || !earlier) return
    // The first summary stands if this fails, and opening the session tells why.
    entry.summary = await this.source.refine(session).catch(() => earlier)
    entry.isRefined = true
    if (!isDeepStrictEqual(entry.summary, earlier)) this.#listener.changed(session.sessionId)
  }

  async #readDue(): Promise<void> {
    await this.load()
    const { scan, everything, ids } = this.#due
    this.#due = { scan: false, everything: false, ids: new Set() }
    const strangers: string[] = []
    for (const id of ids.difference(this.#unlisted)) {
      const known = this.entries.get(id)
      const session = await this.source.locate(id, known?.session).catch(() => undefined)
      if (!session) this.#remove(id)
      else if (!known) strangers.push(id)
      else if (this.#isOutdated(session)) await this.#read(session)
    }
    // Only a scan tells a new session from a subagent.
    if (scan || strangers.length > 0) await this.#scan(everything)
    for (const id of strangers) if (!this.entries.has(id)) this.#unlisted.add(id)
    this.#listener.milestone()
  }

  async #scan(everything: boolean): Promise<void> {
    const { sessions, problems } = await this.source.list().catch((error: unknown) => ({
      sessions: Array.from(this.entries.values(), ({ session }) => session),
      problems: [toProblem(error)],
    }))
    this.#scanProblems = problems
    // Of two sessions with one id, the newer counts.
    const newest = new Map<string, StoredSession>()
    for (const session of sessions.sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      if (!newest.has(session.sessionId)) newest.set(session.sessionId, session)
    }
    for (const id of this.entries.keys()) if (!newest.has(id)) this.#remove(id)
    const due = [...newest.values()].filter((session) => everything || this.#isOutdated(session))
    const { firstScreen } = this.#listener
    const first = due.slice(0, firstScreenRows)
    firstScreen.offer(first)
    const rest = due.slice(await this.#readWhile(first, (session) => firstScreen.has(session)))
    if (rest.length === 0) return
    this.#listener.milestone()
    await this.#listener.beforeRest()
    await this.#readWhile(rest, () => true)
  }

  /** Gives how many it has read, from the start. */
  async #readWhile(sessions: StoredSession[], isWanted: (session: StoredSession) => boolean): Promise<number> {
    for (let count = 0; ; await breathe()) {
      const batch = sessions.slice(count, count + readsAtOnce).filter(isWanted)
      if (!batch[0] || this.#signal.aborted || this.#listener.hasEnough(batch[0].modifiedAt)) return count
      await Promise.all(batch.map((session) => this.#read(session)))
      count += batch.length
    }
  }

  #isOutdated(session: StoredSession): boolean {
    const known = this.entries.get(session.sessionId)?.session
    return !known || this.#failures.has(session.sessionId) || session.revision !== known.revision
  }

  async #read(session: StoredSession): Promise<void> {
    const { sessionId } = session
    const earlier = this.entries.get(sessionId)
    let summary: StoredSummary | undefined
    try {
      summary = await this.source.summarize(session)
      this.#failures.delete(sessionId)
    } catch (error) {
      this.#failures.set(sessionId, error)
    }
    // A refined title stays until the next one is ready, so that it does not flicker while the session is written.
    if (summary && earlier?.summary?.title && this.source.refine) summary = { ...summary, title: earlier.summary.title }
    const entry = { session, summary }
    this.#unlisted.delete(sessionId)
    this.entries.set(sessionId, entry)
    // Agents also write when nothing has been said, such as on being opened or closed.
    const isSame = earlier && timeOf(earlier) === timeOf(entry) && isDeepStrictEqual(earlier.summary, summary)
    if (!isSame) this.#listener.changed(sessionId)
  }

  #remove(sessionId: string): void {
    this.#failures.delete(sessionId)
    if (this.entries.delete(sessionId)) this.#listener.changed(sessionId)
  }
}

/** That of the last turn, where the source tells it. */
export function timeOf({ session: { modifiedAt }, summary }: Entry): number {
  return Math.max(0, Math.floor(Math.min(summary?.updatedAt ?? modifiedAt, modifiedAt)))
}

export function newestFirst(a: Entry, b: Entry): number {
  return timeOf(b) - timeOf(a)
}
