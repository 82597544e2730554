/**
 * The one list of sessions behind the rail and the tray. It joins three sources, of which the first that has a
 * session wins: the stores, what agents report over ACP, and connected sessions that neither knows of yet.
 */
import { type LiveState, isOpen } from '../../../shared/live'
import { textOf } from '../../../shared/items'
import { oneLine } from '../../../shared/printable'
import type { Problem } from '../../../shared/problem'
import {
  type ListPatch,
  localRef,
  refOf,
  type SessionKey,
  sessionKey,
  type SessionRef,
  type SessionSummary,
} from '../../../shared/session'
import { Folders } from '../library/folders'
import type { LiveSessions } from '../live/live-sessions'
import type { Library, Unsubscribe } from '../library/library'
import type { MovedFolders } from './moved-folders'

export class SessionList {
  readonly #library: Library
  readonly #liveSessions: LiveSessions
  readonly #moved: MovedFolders
  readonly #allSources: () => Promise<void>
  readonly #listeners = new Set<(patch: ListPatch) => void>()

  readonly #stored = new Map<SessionKey, SessionSummary>()
  readonly #reported = new Map<SessionKey, SessionSummary>()
  readonly #started = new Map<SessionKey, SessionSummary>()
  /** To the folder that each runs in. */
  readonly #connected = new Map<SessionKey, string>()
  readonly #joined = new Map<SessionKey, SessionSummary>()
  /** Of the sessions that no store has. */
  readonly #folders = new Folders(() => this.#publish(this.unstored().map(sessionKey)))
  #storeHints: Record<string, Problem> = {}
  readonly #agentHints = new Map<string, Problem>()
  #complete = false

  /** `allSources` resolves once every place where a session could be is known. */
  constructor(library: Library, liveSessions: LiveSessions, moved: MovedFolders, allSources: () => Promise<void>) {
    this.#allSources = allSources
    this.#library = library
    this.#liveSessions = liveSessions
    this.#moved = moved
    library.watch((patch) => this.#takeStored(patch))
    liveSessions.events.on('state', (ref, state) => this.#takeLive(ref, state))
  }

  all(): SessionSummary[] {
    return [...this.#joined.values()]
  }

  get(ref: SessionRef): SessionSummary | undefined {
    return this.#joined.get(sessionKey(ref))
  }

  /** False for a session that only its agent can read. */
  isStored(ref: SessionRef): boolean {
    const key = sessionKey(ref)
    return !this.#reported.has(key) && !this.#started.has(key)
  }

  /** Those that only their agent can read. */
  unstored(): SessionSummary[] {
    const keys = new Set([...this.#reported.keys(), ...this.#started.keys()])
    return [...keys].flatMap((key) => this.#joined.get(key) ?? [])
  }

  /** Also finds a session that is not listed yet, or never is, such as a subagent's. */
  async find(sessionId: string, agent?: string): Promise<SessionSummary | undefined> {
    return (await this.#findNow(sessionId, agent)) ?? this.#allSources().then(() => this.#findNow(sessionId, agent))
  }

  async #findNow(sessionId: string, agent?: string): Promise<SessionSummary | undefined> {
    const listed = agent === undefined ? undefined : this.get(localRef(agent, sessionId))
    if (listed) return listed
    const stored = await this.#library.find(sessionId, agent)
    if (stored) return this.#complement(stored)
    return agent === undefined ? this.all().find((summary) => summary.sessionId === sessionId) : undefined
  }

  snapshot(): ListPatch {
    return this.#patch(this.all(), [])
  }

  onChange(listener: (patch: ListPatch) => void): Unsubscribe {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Replaces all that an agent has reported. */
  report(agent: string, sessions: SessionSummary[], hint?: Problem): void {
    const earlier = [...this.#reported].filter(([, summary]) => summary.agent === agent).map(([key]) => key)
    for (const key of earlier) this.#reported.delete(key)
    const added = sessions.filter((summary) => !this.#stored.has(sessionKey(summary)))
    for (const summary of added) this.#reported.set(sessionKey(summary), summary)
    if (hint) this.#agentHints.set(agent, hint)
    else this.#agentHints.delete(agent)
    this.#publish([...earlier, ...added.map(sessionKey)])
    void this.#folders.checkAll()
  }

  /** Adds sessions that were started in an earlier run. What any source knows of one counts first. */
  recall(sessions: SessionSummary[]): void {
    const unknown = sessions.filter((summary) => !this.#joined.has(sessionKey(summary)))
    for (const summary of unknown) this.#started.set(sessionKey(summary), summary)
    if (unknown.length > 0) this.#publish(unknown.map(sessionKey))
  }

  /** Whether some of the agent's sessions may be missing from the list, because they could not be read. */
  mayLack(agent: string): boolean {
    const hint = this.#agentHints.get(agent) ?? this.#storeHints[agent]
    return hint !== undefined && hint.key !== 'chat.cannotList'
  }

  anyMoved(): boolean {
    return this.#moved.any()
  }

  /** Gives the sessions that are connected in a folder that is no longer theirs. */
  foldersMoved(): SessionRef[] {
    const before = [...this.#connected.keys()].flatMap((key) => this.#joined.get(key) ?? [])
    this.#publish(this.#joined.keys())
    return before.filter((session) => this.get(session)?.cwd !== session.cwd).map(refOf)
  }

  #takeStored({ upserts, removed, hints, complete }: ListPatch): void {
    const keys = [...removed, ...upserts.map(sessionKey)]
    for (const key of keys) for (const source of [this.#stored, this.#reported, this.#started]) source.delete(key)
    for (const summary of upserts) this.#stored.set(sessionKey(summary), summary)
    this.#storeHints = hints
    this.#complete = complete
    this.#publish(keys)
  }

  #takeLive(ref: SessionRef, state: LiveState | undefined): void {
    const key = sessionKey(ref)
    const connected = isOpen(state)
    const folder = connected ? state?.cwd : undefined
    const changed = folder !== this.#connected.get(key)
    if (folder !== undefined) this.#connected.set(key, folder)
    else this.#connected.delete(key)
    const hasBegun = state?.phase.kind === 'idle' || state?.phase.kind === 'working'
    const unknown = hasBegun && !state.fresh && !this.#stored.has(key) && !this.#reported.has(key)
    if (unknown) this.#started.set(key, this.#summaryOf(state))
    if (changed || unknown) this.#publish([key])
  }

  #summaryOf(state: LiveState): SessionSummary {
    const prompt = this.#liveSessions.record(state)?.items.find((item) => item.type === 'user')
    const title = state.title ?? (oneLine(prompt && textOf(prompt.blocks)) || undefined)
    return { ...refOf(state), cwd: state.cwd, title, updatedAt: Date.now() }
  }

  #publish(keys: Iterable<SessionKey>): void {
    const upserts: SessionSummary[] = []
    const removed: SessionKey[] = []
    for (const key of new Set(keys)) {
      const unstored = this.#reported.get(key) ?? this.#started.get(key)
      const source = this.#stored.get(key) ?? (unstored && { ...unstored, ...this.#folders.marksOf(unstored.cwd) })
      if (source) {
        const summary = this.#complement(source)
        this.#joined.set(key, summary)
        upserts.push(summary)
      } else if (this.#joined.delete(key)) removed.push(key)
    }
    const patch = this.#patch(upserts, removed)
    for (const listener of this.#listeners) listener(patch)
  }

  #patch(upserts: SessionSummary[], removed: SessionKey[]): ListPatch {
    return {
      upserts,
      removed,
      hints: { ...this.#storeHints, ...Object.fromEntries(this.#agentHints) },
      complete: this.#complete,
    }
  }

  /** Adds what the source cannot know: that the holder is Rejoin itself, and where its folder went. */
  #complement(source: SessionSummary): SessionSummary {
    const connectedIn = this.#connected.get(sessionKey(source))
    return this.#moved.place(
      source.held && connectedIn !== undefined ? { ...source, held: false } : source,
      connectedIn,
    )
  }
}
