/**
 * A channel's hold on its session. It attaches the session when there is something to send, makes sure before each
 * prompt that it still may be written, and lets go. The channel runs these steps one at a time.
 */
import type { EventEmitter } from 'node:events'
import type { ChannelState } from '../../../shared/channel'
import { Failure, type Problem, toProblem } from '../../../shared/problem'
import type { SessionRef, SessionSetup } from '../../../shared/session'
import type { Pool } from '../acp/pool'
import { findAgent } from '../agents'
import type { Trust } from '../trust/trust'
import type { ChannelEvents, ChannelsHost, LiveRecord } from './channels'
import type { LiveSession } from './live-session'
import { holdsMessages, type Input } from './machine'
import { type Opened, openStored, requireFolder } from './opening'
import type { Released } from './released'
import { setupOf } from './setup'
import { Writers } from './writers'

export interface AttachmentContext {
  host: ChannelsHost
  pool: Pool
  events: EventEmitter<ChannelEvents>
  released: Released
  trust: Trust
  folderOf(ref: SessionRef): Promise<string>
  makeRoom(ref: SessionRef): Promise<void>
}

interface Owner {
  readonly ref: SessionRef
  readonly state: ChannelState
  dispatch(input: Input): void
  /** Takes an opened session into use, beginning with `hold`. */
  adopt(opened: Opened, position?: LiveRecord['position']): void
}

export class Attachment {
  session?: LiveSession
  /** Outlives a failed session, whose rows stay on screen. */
  record?: LiveRecord
  /** The last prompt was refused. An agent may read its login only when it starts, so the next one attaches anew. */
  refused = false
  readonly writers: Writers
  readonly #context: AttachmentContext
  readonly #owner: Owner
  #caveat?: Problem

  constructor(context: AttachmentContext, owner: Owner) {
    this.#context = context
    this.#owner = owner
    this.writers = new Writers(context.host.library, context.pool.families, owner.ref)
  }

  hold({ session, caveat }: Opened, position: LiveRecord['position']): void {
    this.session = session
    this.record = session.record
    this.refused = false
    this.#caveat = caveat
    this.writers.reset(position)
    this.#context.events.emit('attached', this.#owner.ref)
  }

  async attach(signal: AbortSignal, wanted?: SessionSetup): Promise<LiveSession> {
    if (this.session) return this.session
    const { host, pool, released } = this.#context
    const { ref, state } = this.#owner
    try {
      const agent = findAgent(ref.agent, host.settings())
      const cwd = await this.#context.folderOf(ref)
      this.#owner.dispatch({ type: 'connecting', cwd })
      // A log that Rejoin cannot read may still be one that its agent can.
      const end = host.library.end(ref).catch(() => undefined)
      const [position] = await Promise.all([end, this.writers.refuseHolders()])
      if (position !== undefined && agent.unlocked) await this.writers.refuseRunningTurn(released.get(ref)?.at ?? 0)
      const setup = wanted ?? (await released.setup(ref))
      await this.#context.makeRoom(ref)
      const stored = { sessionId: ref.sessionId, setup, position, remembered: this.record?.items }
      const opened = await openStored(
        { pool, agent, cwd, signal, admit: () => this.#context.trust.require(agent, cwd) },
        stored,
      )
      this.#owner.adopt(opened, position)
      return opened.session
    } catch (error) {
      this.#stayFailed(error, state.phase.kind === 'failed')
      throw error
    }
  }

  async ensureWritable(signal: AbortSignal): Promise<void> {
    await this.attach(signal, this.session && (await this.#letGoIfOutdated(this.session)))
    signal.throwIfAborted()
    const caveat = this.#caveat
    this.#caveat = undefined
    if (caveat) throw new Failure(caveat)
  }

  /** Lets go of a session whose log holds nothing that Rejoin has not seen. */
  async detach(): Promise<void> {
    if (!this.session) return
    await this.#close()
    const { ref, state } = this.#owner
    if (state.fresh) return
    await this.#context.released.add(ref, { at: Date.now(), cwd: state.cwd, setup: setupOf(state.options) })
  }

  /** Lets go for another program, whose turns the window then reads from the log. */
  async giveWay(): Promise<void> {
    await this.#close()
    this.record = undefined
    this.#context.events.emit('outdated', this.#owner.ref)
  }

  /** If it had to let go, gives the options to come back with. */
  async #letGoIfOutdated({ adapter, record }: LiveSession): Promise<SessionSetup | undefined> {
    const { library } = this.#context.host
    const { ref } = this.#owner
    const [overtaken] = await Promise.all([
      adapter.agent.unlocked && this.writers.overtaken(record),
      adapter.agent.unlocked && this.writers.refuseHolders(),
      requireFolder(this.#owner.state.cwd),
    ]).catch(async (error: unknown) => {
      await this.giveWay()
      this.#stayFailed(error)
      throw error
    })
    // A session without a log could not be attached again.
    if (!overtaken && !(this.refused && (await library.end(ref)) !== undefined)) return undefined
    const logged = overtaken ? await library.setup(ref) : undefined
    await this.giveWay()
    return setupOf(this.#owner.state.options, logged)
  }

  async #close(): Promise<void> {
    this.writers.unwatch()
    await this.session?.close()
    await this.writers.untilLetGo()
    this.session = undefined
  }

  /** A channel that had failed, or that has messages of the user's, stays as a failed one. Any other is dropped. */
  #stayFailed(error: unknown, hadFailed = false): void {
    if (hadFailed || holdsMessages(this.#owner.state)) this.#owner.dispatch({ type: 'lost', problem: toProblem(error) })
  }
}
