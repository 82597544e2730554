/**
 * The shell around one session's state machine: it feeds it inputs, carries out its effects, and keeps its timers.
 * It attaches the session when there is something to send, and makes sure before each prompt that it still may.
 */
import { randomUUID } from 'node:crypto'
import type { EventEmitter } from 'node:events'
import type { ChannelState } from '../../shared/channel'
import type { HistoryItem, PromptBlock } from '../../shared/items'
import { Failure, type Problem, settle, toProblem } from '../../shared/problem'
import type { SessionRef, SessionSetup } from '../../shared/session'
import { limits } from '../acp/limits'
import type { Pool } from '../acp/pool'
import { findAgent } from '../agents'
import type { ChannelEvents, ChannelsHost, LiveRecord } from './channels'
import type { LiveSession } from './live-session'
import { endsCommand, restoreOutput } from './lost-output'
import { begin, type Effect, holdsMessages, type Input, isAtRest, type Machine, step } from './machine'
import { type Opened, openStored, requireFolder } from './opening'
import type { Released } from './released'
import { Serial } from './serial'
import { setupOf } from './setup'
import { Writers } from './writers'

interface ChannelContext {
  host: ChannelsHost
  pool: Pool
  events: EventEmitter<ChannelEvents>
  folderOf(ref: SessionRef): Promise<string>
  released: Released
  makeRoom(ref: SessionRef): Promise<void>
  /** The channel has no session, and nothing of the user's to keep. */
  drop(channel: Channel): void
}

export class Channel {
  readonly ref: SessionRef
  session?: LiveSession
  /** Outlives a failed session, whose rows stay on screen. */
  record?: LiveRecord
  /** When the session last changed its phase or came to rest. */
  activeAt = Date.now()
  /** When it was last detached. */
  detachedAt = 0
  /** The options that it had then. */
  detachedWith: SessionSetup = {}

  readonly #context: ChannelContext
  readonly #writers: Writers
  readonly #serial = new Serial(() => this.#dropIfEmpty())
  #machine: Machine
  #caveat?: Problem
  /** The options to come back with, where they are newer than the log's. */
  #setup?: SessionSetup
  /** The last prompt was refused. An agent may read its login only when it starts, so the next one attaches anew. */
  #renew = false
  #timer?: NodeJS.Timeout

  constructor(context: ChannelContext, ref: SessionRef, fresh: boolean) {
    this.ref = { agent: ref.agent, sessionId: ref.sessionId }
    this.#context = context
    this.#machine = begin(ref, fresh)
    this.#writers = new Writers(context.host.library, context.pool.families, this.ref)
  }

  get state(): ChannelState {
    return this.#machine.state
  }

  /** Letting go would cut nothing short, and the session could be attached again. */
  get isSpare(): boolean {
    return isAtRest(this.state) && (this.state.fresh || this.session?.reopens === true)
  }

  adopt({ session, caveat }: Opened, position = session.record.position): void {
    this.session = session
    this.record = session.record
    this.#renew = false
    this.#caveat = caveat
    this.#setup = undefined
    this.#writers.reset(position)
    this.#context.events.emit('attached', this.ref)
    const lost = (problem: Problem) =>
      void this.#serial.run(async () => this.session === session && this.#fail(problem))
    session.start(
      { input: (input) => this.dispatch(input), items: (items) => this.#show(session, items), lost },
      position,
    )
    this.dispatch({ type: 'attached' })
    this.#audit()
  }

  async connect(): Promise<void> {
    await this.#serial.run(async (signal) => this.session ?? this.#attach(signal))
  }

  send(blocks: PromptBlock[], steer?: boolean): Promise<void> {
    return this.#serial.run(async (signal) => {
      if (!this.#machine.turn) await this.#ensureWritable(signal)
      if (!this.state.abilities.images && blocks.some(({ type }) => type === 'image')) {
        throw new Failure({ key: 'chat.noImages', values: { agent: this.#agent.name } })
      }
      this.dispatch({ type: 'send', message: { id: randomUUID(), blocks }, steer })
    })
  }

  setOption(id: string, value: string | boolean): Promise<void> {
    return this.#serial.run(async (signal) => {
      await (this.session ?? (await this.#attach(signal))).setOption(id, value)
      this.#setTimer()
    })
  }

  stop(): void {
    this.#serial.interrupt(new Failure({ key: 'chat.stopped' }))
    this.dispatch({ type: 'stop' })
  }

  /** With `onlyIfSpare`, a session that has found something to do meanwhile stays. */
  release(onlyIfSpare = false): Promise<void> {
    if (!onlyIfSpare) this.#serial.interrupt(new Failure({ key: 'chat.stopped' }))
    return this.#serial.run(async () => {
      if (onlyIfSpare && !this.isSpare) return
      await this.#detach()
      this.record = this.#setup = undefined
      this.#machine = step(this.#machine, { type: 'released' })[0]
    })
  }

  /** Resolves once all that was asked of the channel so far is done. */
  settled(): Promise<void> {
    return this.#serial.run(async () => {})
  }

  dispatch(input: Input): void {
    const before = this.state
    const [machine, ...effects] = step(this.#machine, input)
    this.#machine = machine
    if (input.type === 'ended') this.#renew = !input.taken
    if (this.state.phase !== before.phase || isAtRest(this.state) !== isAtRest(before)) this.#setTimer()
    if (this.state !== before) this.#context.events.emit('state', this.ref, this.state)
    for (const effect of effects) this.#carryOut(effect)
  }

  get #agent() {
    return this.session?.adapter.agent ?? findAgent(this.ref.agent, this.#context.host.settings())
  }

  #carryOut(effect: Effect): void {
    const { session } = this
    switch (effect.type) {
      case 'prompt':
        this.#writers.expect(effect.message.blocks)
        return session?.prompt(effect.message)
      case 'steer': {
        const { message } = effect
        this.#writers.expect(message.blocks)
        return void session?.steer(message).then((taken) => taken || this.dispatch({ type: 'missed', message }))
      }
      case 'reply':
        return session?.requests.reply(effect.id, effect.answer)
      case 'cancel':
        return session?.cancel()
      case 'advance':
        return void this.#serial.run(async (signal) => {
          if (!this.session || this.#machine.turn || this.state.queue.length === 0) return
          const outcome = await settle(() => this.#ensureWritable(signal))
          if ('value' in outcome) this.dispatch({ type: 'dequeue' })
          else if (!signal.aborted) await this.#fail(outcome.problem)
        })
      case 'announce':
        this.#context.events.emit('turnEnded', this.ref, effect.reason)
        return this.#audit()
    }
  }

  #show(session: LiveSession, items: HistoryItem[]): void {
    const { events, host } = this.#context
    events.emit('items', this.ref, items)
    if (session.adapter.agent.losesOutput && items.some(endsCommand)) {
      void settle(() => restoreOutput(session, host.library, this.ref))
    }
  }

  #setTimer(): void {
    clearTimeout(this.#timer)
    this.activeAt = Date.now()
    const { phase } = this.state
    if (phase.kind === 'stopping' && !phase.overdue) {
      this.#timer = setTimeout(() => this.dispatch({ type: 'overdue' }), limits.stop)
    } else if (isAtRest(this.state)) {
      this.#timer = setTimeout(() => void this.release(true), this.#context.host.settings().idleMinutes * 60_000)
    }
  }

  #dropIfEmpty(): void {
    if (this.session || this.state.phase.kind === 'failed') return
    clearTimeout(this.#timer)
    this.#context.drop(this)
  }

  async #ensureWritable(signal: AbortSignal): Promise<void> {
    const { session } = this
    if (session) {
      const { unlocked } = session.adapter.agent
      const [overtaken] = await Promise.all([
        unlocked && this.#writers.overtaken(session.record),
        unlocked && this.#writers.refuseHolders(),
        requireFolder(this.state.cwd),
      ]).catch(async (error: unknown) => {
        await this.#giveWay()
        this.#keepMessages(error)
        throw error
      })
      // A session without a log could not be attached again.
      const renew = this.#renew && (await this.#context.host.library.end(this.ref)) !== undefined
      if (overtaken || renew) {
        const logged = overtaken ? await this.#context.host.library.setup(this.ref) : undefined
        await this.#giveWay()
        this.#setup = setupOf(this.state.options, logged)
      }
    }
    if (!this.session) await this.#attach(signal)
    signal.throwIfAborted()
    const caveat = this.#caveat
    this.#caveat = undefined
    if (caveat) throw new Failure(caveat)
  }

  async #attach(signal: AbortSignal): Promise<LiveSession> {
    const { host, pool, released } = this.#context
    const hadFailed = this.state.phase.kind === 'failed'
    try {
      const agent = this.#agent
      const cwd = await this.#context.folderOf(this.ref)
      this.dispatch({ type: 'connecting', cwd })
      // A log that Rejoin cannot read may still be one that its agent can.
      const end = host.library.end(this.ref).catch(() => undefined)
      const [position] = await Promise.all([end, this.#writers.refuseHolders()])
      if (position !== undefined && agent.unlocked) {
        await this.#writers.refuseRunningTurn(Math.max(this.detachedAt, released.get(this.ref)?.at ?? 0))
      }
      const setup = this.#setup ?? (await released.setup(this.ref))
      await this.#context.makeRoom(this.ref)
      const stored = { sessionId: this.ref.sessionId, setup, position, remembered: this.record?.items }
      const opened = await openStored({ pool, agent, cwd, signal }, stored)
      this.adopt(opened, position)
      return opened.session
    } catch (error) {
      if (hadFailed) this.dispatch({ type: 'lost', problem: toProblem(error) })
      else this.#keepMessages(error)
      throw error
    }
  }

  /** A channel with messages of the user's stays, as a failed one. */
  #keepMessages(error: unknown): void {
    if (holdsMessages(this.state)) this.dispatch({ type: 'lost', problem: toProblem(error) })
  }

  async #detach(): Promise<void> {
    if (!this.session) return
    this.#writers.unwatch()
    await this.session.close()
    await this.#writers.untilLetGo()
    this.session = undefined
    this.detachedAt = Date.now()
    this.detachedWith = setupOf(this.state.options)
  }

  async #fail(problem: Problem): Promise<void> {
    if (this.session) this.#setup = setupOf(this.state.options)
    await this.#detach()
    this.dispatch({ type: 'lost', problem })
  }

  /** Lets go for another program, whose turns the window then reads from the log. */
  async #giveWay(): Promise<void> {
    await this.#detach()
    this.record = undefined
    this.detachedAt = 0
    this.#context.events.emit('outdated', this.ref)
  }

  /** Accounts for the log between turns, which shows another program's at once and keeps the next check short. */
  #audit(): void {
    if (!this.session?.adapter.agent.unlocked) return
    void settle(() =>
      this.#serial.run(async () => {
        if (!this.session || this.#machine.turn) return
        const overtaken = await this.#writers.overtaken(this.session.record)
        if (overtaken && isAtRest(this.state)) await this.#giveWay()
        else this.#writers.watch(() => this.#audit())
      }),
    )
  }
}
