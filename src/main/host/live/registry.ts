/** Keeps the live sessions by key, publishes their states, and gives them what they share. */
import { EventEmitter } from 'node:events'
import { type LiveState, isOpen } from '../../../shared/live'
import type { HistoryItem, StopReason } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { localRef, refOf, type SessionKey, type SessionRef, sessionKey } from '../../../shared/session'
import { changeOf } from '../../../shared/state-change'
import { Pool } from '../acp/pool'
import { findAgent } from '../agents'
import type { Agent } from '../agents/agent'
import { CrashedTurns } from '../feed/crashed-turns'
import type { Library } from '../library/library'
import { limits } from '../limits'
import { Trust } from '../trust/trust'
import { LiveSession, type LiveContext } from './live-session'
import type { LiveEvents, LiveHost } from './live-sessions'
import type { Started } from './connection'
import type { View } from './machine'
import { type Place, requireFolder } from './opening'
import type { Recorder } from './recorder'
import { Released } from './released'

export class Registry implements LiveContext {
  readonly events = new EventEmitter<LiveEvents>()
  readonly crashes = new CrashedTurns()
  readonly library: Library
  readonly pool: Pool
  readonly recorder?: Recorder
  readonly released: Released
  readonly trust: Trust
  readonly #host: LiveHost
  readonly #liveSessions = new Map<SessionKey, LiveSession>()
  readonly #states = new Map<SessionKey, LiveState>()
  readonly #quitting = new AbortController()
  /** Also grows from one run to the next, which a window on another machine outlives. */
  #revision = Date.now() * 1000

  constructor(host: LiveHost) {
    this.#host = host
    this.library = host.library
    this.recorder = host.recorder
    this.pool = new Pool(host)
    this.released = new Released(host)
    this.trust = new Trust(host.trusted, (agent) => this.pool.environment(agent))
  }

  states(): LiveState[] {
    return [...this.#states.values()]
  }

  state(ref: SessionRef): LiveState | undefined {
    return this.#states.get(sessionKey(ref))
  }

  existing(ref: SessionRef): LiveSession | undefined {
    return this.#liveSessions.get(sessionKey(ref))
  }

  /** A new one stays only if it is given something to do at once. */
  liveOf(ref: SessionRef, started?: Started & { fresh: boolean }): LiveSession {
    const live = this.existing(ref) ?? new LiveSession(this, refOf(ref), started)
    this.#liveSessions.set(sessionKey(ref), live)
    return live
  }

  /** Takes a session that was opened before its id was known. */
  async adopt(started: Started, fresh: boolean): Promise<LiveSession> {
    const { adapter, sessionId } = started.session
    const live = this.liveOf(localRef(adapter.agent.id, sessionId), { ...started, fresh })
    await live.connect()
    return live
  }

  /** The live sessions that run in the same adapter, this one included. */
  sharing(ref: SessionRef): LiveSession[] {
    const adapter = this.existing(ref)?.session?.adapter
    return [...this.#liveSessions.values()].filter(({ session }) => adapter && session?.adapter === adapter)
  }

  async release(which: (state: LiveState) => boolean): Promise<void> {
    const chosen = this.states().filter(which)
    await Promise.all(chosen.map(async (state) => this.existing(state)?.release()))
  }

  async shutdown(): Promise<void> {
    this.#quitting.abort(new Failure({ key: 'chat.released' }))
    await this.release(() => true)
    await this.pool.close()
  }

  agentOf(id: string): Agent {
    return findAgent(id, this.#host.settings())
  }

  placeOf(agentId: string, cwd: string, ...signals: AbortSignal[]): Place {
    const agent = this.agentOf(agentId)
    const signal = AbortSignal.any([this.#quitting.signal, ...signals])
    const admit = () => this.trust.require(agent, cwd)
    return { pool: this.pool, agent, cwd, signal, admit, warm: () => this.recorder?.warm(cwd) }
  }

  async folderOf(ref: SessionRef): Promise<string> {
    const cwd = (await this.#host.find(ref))?.cwd ?? (this.state(ref)?.cwd || this.released.get(ref)?.cwd)
    const values = { agent: this.agentOf(ref.agent).name }
    if (!cwd) throw new Failure({ key: cwd === undefined ? 'chat.sessionGone' : 'chat.noFolder', values })
    await requireFolder(cwd)
    return cwd
  }

  /** Past the limit, releases the sessions that have rested longest. */
  async makeRoom(newcomer?: SessionRef): Promise<void> {
    const others = [...this.#liveSessions.values()].filter(({ ref }) => ref !== newcomer && isOpen(this.state(ref)))
    const excess = others.length + 1 - limits.connectedSessions
    if (excess <= 0) return
    const isLeaving = ({ ref }: LiveSession) => this.state(ref)?.phase.kind === 'releasing'
    const spare = others.filter(({ isSpare }) => isSpare).sort((a, b) => a.restingSince - b.restingSince)
    const going = [...others.filter(isLeaving), ...spare].slice(0, excess)
    if (going.length < excess) throw new Failure({ key: 'chat.tooMany', values: { limit: limits.connectedSessions } })
    await Promise.all(going.map((live) => (isLeaving(live) ? live.closed() : live.release())))
  }

  idleMilliseconds(): number {
    return this.#host.settings().idleMinutes * 60_000
  }

  changed(live: LiveSession, view: View | undefined): void {
    const { ref } = live
    if (this.existing(ref) !== live) return
    const key = sessionKey(ref)
    const revision = ++this.#revision
    if (view) {
      const state = { ...ref, ...view, revision }
      const change = changeOf(key, this.#states.get(key), state)
      this.#states.set(key, state)
      this.events.emit('state', ref, state, change)
    } else {
      this.#liveSessions.delete(key)
      if (this.#states.delete(key)) this.events.emit('state', ref, undefined, { type: 'removed', key, revision })
    }
  }

  items(ref: SessionRef, items: HistoryItem[]): void {
    this.events.emit('items', ref, items)
  }

  rewritten(ref: SessionRef): void {
    this.events.emit('rewritten', ref)
  }

  turnEnded(ref: SessionRef, reason: StopReason): void {
    this.events.emit('turnEnded', ref, reason)
  }
}
