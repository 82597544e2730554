/**
 * The shell around one session's state machine: it feeds it inputs, carries out its effects, and keeps its timers.
 * Attaching, checking and releasing take turns, so none of them sees another half done.
 */
import { randomUUID } from 'node:crypto'
import type { EventEmitter } from 'node:events'
import type { ChannelState } from '../../shared/channel'
import type { PromptBlock } from '../../shared/items'
import { Failure, type Problem, settle, toProblem } from '../../shared/problem'
import type { SessionRef, SessionSetup } from '../../shared/session'
import { limits } from '../acp/limits'
import type { Pool } from '../acp/pool'
import type { AgentDefinition } from '../agents/agent'
import type { Unsubscribe } from '../library/library'
import type { ChannelEvents, ChannelsHost, LiveRecord } from './channels'
import type { LiveSession } from './live-session'
import { begin, type Effect, type Input, isAtRest, isBusy, type Machine, step } from './machine'
import { type Opened, openStored, requireFolder } from './opening'
import { setupOf } from './setup'
import { Writers } from './writers'

export interface ChannelContext {
  host: ChannelsHost
  pool: Pool
  events: EventEmitter<ChannelEvents>
  agent(): AgentDefinition
  /** When Rejoin last let go of the session. */
  releasedAt(): number
  makeRoom(): Promise<void>
  /** The channel has no session, and nothing of the user's to keep. */
  released(): void
}

export class Channel {
  readonly ref: SessionRef
  session?: LiveSession
  /** Outlives a failed session, whose rows stay on screen. */
  record?: LiveRecord
  /** When the session was last seen doing something. */
  activeAt = Date.now()
  readonly #context: ChannelContext
  readonly #writers: Writers
  #machine: Machine
  #caveat?: Problem
  /** Set while the session has failed: the options that the user last had. */
  #setup?: SessionSetup
  #lostAt = 0
  #renew = false
  #attaching?: AbortController
  #work: Promise<unknown> = Promise.resolve()
  #pending = 0
  #timer?: NodeJS.Timeout
  #unwatch?: Unsubscribe

  constructor(context: ChannelContext, ref: SessionRef, fresh = false) {
    this.ref = { agent: ref.agent, sessionId: ref.sessionId }
    this.#context = context
    this.#machine = begin(ref, '', fresh)
    this.#writers = new Writers(context.host.library, context.pool.families, this.ref)
  }

  get state(): ChannelState {
    return this.#machine.state
  }

  adopt({ session, caveat }: Opened, position = session.record.position): void {
    const { events } = this.#context
    this.session = session
    this.record = session.record
    this.#caveat = caveat
    this.#setup = undefined
    this.#renew = false
    this.#writers.reset(position)
    events.emit('attached', this.ref)
    session.start(
      {
        input: (input) => this.dispatch(input),
        items: (items) => {
          this.activeAt = Date.now()
          events.emit('items', this.ref, items)
        },
        lost: (problem) => void this.#inTurn(async () => this.session === session && this.#fail(problem)),
      },
      position,
    )
    this.dispatch({ type: 'attached' })
    void this.#audit()
  }

  connect(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.session) await this.#attach()
    })
  }

  send(blocks: PromptBlock[], steer?: boolean): Promise<void> {
    return this.#inTurn(async () => {
      if (!isBusy(this.#machine)) await this.#ensureWritable()
      if (!this.state.abilities.images && blocks.some(({ type }) => type === 'image')) {
        throw new Failure({ key: 'chat.noImages', values: { agent: this.#context.agent().name } })
      }
      this.dispatch({ type: 'send', message: { id: randomUUID(), blocks }, steer })
    })
  }

  setOption(id: string, value: string | boolean): Promise<void> {
    return this.#inTurn(async () => {
      await (this.session ?? (await this.#attach())).setOption(id, value)
      this.#caveat = undefined
    })
  }

  stop(): void {
    this.#attaching?.abort(new Failure({ key: 'chat.stopped' }))
    this.dispatch({ type: 'stop' })
  }

  /** Attaches anew before the next prompt, for an agent that reads its login only when it starts. */
  renew(): void {
    this.#renew = true
  }

  /** With `onlyAtRest`, a session that has found something to do meanwhile stays. */
  release(onlyAtRest = false): Promise<void> {
    if (!onlyAtRest) this.stop()
    return this.#inTurn(async () => {
      if (onlyAtRest && !isAtRest(this.state)) return
      await this.#detach()
      this.record = undefined
      this.#machine = begin(this.ref, '', false)
    })
  }

  /** Resolves once all that was asked of the channel so far is done. */
  async settled(): Promise<void> {
    await this.#work
  }

  dispatch(input: Input): void {
    const before = this.state
    const [machine, ...effects] = step(this.#machine, input)
    this.#machine = machine
    for (const effect of effects) this.#carryOut(effect)
    if (this.state === before) return
    if (this.state.phase !== before.phase || isAtRest(this.state) !== isAtRest(before)) this.#setTimer()
    this.#context.events.emit('state', this.ref, this.state)
  }

  #carryOut(effect: Effect): void {
    const { session } = this
    switch (effect.type) {
      case 'prompt':
        this.#stopWatching()
        this.#writers.expect(effect.message.blocks)
        return session?.prompt(effect.message)
      case 'steer': {
        const { message } = effect
        this.#writers.expect(message.blocks)
        return void session?.steer(message).then((taken) => taken || this.dispatch({ type: 'missed', message }))
      }
      case 'reply':
        return session?.reply(effect.id, effect.answer)
      case 'cancel':
        return session?.cancel()
      case 'advance':
        return void this.#inTurn(async () => {
          if (isBusy(this.#machine) || this.state.queue.length === 0) return
          await this.#ensureWritable().then(
            () => this.dispatch({ type: 'dequeue' }),
            (error: unknown) => this.#fail(toProblem(error)),
          )
        })
      case 'announce':
        void this.#audit()
        // After the state that it belongs to.
        return queueMicrotask(() => this.#context.events.emit('turnEnded', this.ref, effect.reason))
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

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    this.#pending++
    const result = this.#work.then(task).finally(() => {
      if (--this.#pending > 0 || this.session || this.state.phase.kind === 'failed') return
      clearTimeout(this.#timer)
      this.#context.released()
    })
    this.#work = result.catch(() => {})
    return result
  }

  async #ensureWritable(): Promise<void> {
    if (this.session) {
      await requireFolder(this.state.cwd).catch((error: unknown) => this.#giveWay(error))
      const [overtaken] = await Promise.all([
        this.#isOvertaken(),
        this.#context.agent().unlocked && this.#writers.refuseHolders(),
      ]).catch((error: unknown) => this.#giveWay(error))
      // A session without a log could not be attached again.
      const renew = this.#renew && (await this.#context.host.library.end(this.ref)) !== undefined
      if (overtaken || renew) await this.#detach(!overtaken)
    }
    if (!this.session) await this.#attach()
    const caveat = this.#caveat
    this.#caveat = undefined
    if (caveat) throw new Failure(caveat)
  }

  async #attach(): Promise<LiveSession> {
    const { host, pool } = this.#context
    const { signal } = (this.#attaching = new AbortController())
    const hadFailed = this.state.phase.kind === 'failed'
    try {
      const agent = this.#context.agent()
      const summary = await host.find(this.ref)
      const cwd = summary?.cwd ?? this.state.cwd
      if (!summary && !cwd) throw new Failure({ key: 'chat.sessionGone', values: { agent: agent.name } })
      this.#machine = step(this.#machine, { type: 'facts', facts: { cwd } })[0]
      this.dispatch({ type: 'connecting' })
      const [position] = await Promise.all([host.library.end(this.ref), this.#writers.refuseHolders()])
      if (position !== undefined && agent.unlocked) {
        await this.#writers.refuseRunningTurn(Math.max(this.#lostAt, this.#context.releasedAt()))
      }
      const setup = this.#setup ?? (position === undefined ? {} : await host.library.setup(this.ref))
      await this.#context.makeRoom()
      const stored = { sessionId: this.ref.sessionId, setup, position, remembered: this.record?.items }
      const opened = await openStored({ pool, agent, cwd, signal }, stored)
      this.adopt(opened, position)
      return opened.session
    } catch (error) {
      if (hadFailed || this.state.queue.length > 0) this.dispatch({ type: 'lost', problem: toProblem(error) })
      throw error
    } finally {
      this.#attaching = undefined
    }
  }

  async #detach(keepSetup = false): Promise<void> {
    const { session } = this
    if (!session) return
    this.#stopWatching()
    await session.close()
    await this.#writers.untilLetGo()
    this.session = undefined
    this.#setup = keepSetup ? setupOf(this.state.options) : undefined
    if (keepSetup) this.#lostAt = Date.now()
  }

  async #fail(problem: Problem): Promise<void> {
    await this.#detach(true)
    this.dispatch({ type: 'lost', problem })
  }

  /** Lets go, so that the window follows the log again. Queued messages keep the channel, as a failed one. */
  async #giveWay(error?: unknown): Promise<never> {
    await this.#detach()
    this.record = undefined
    if (this.state.queue.length > 0) this.dispatch({ type: 'lost', problem: toProblem(error) })
    this.#context.events.emit('outdated', this.ref)
    throw error
  }

  async #isOvertaken(): Promise<boolean> {
    const { session } = this
    if (!session?.adapter.agent.unlocked) return false
    return this.#writers.overtaken((id) => session.record.row(id) !== undefined)
  }

  /** Accounts for the log between turns, which keeps the check before a prompt short. */
  #audit(): Promise<unknown> {
    return this.#inTurn(() =>
      settle(async () => {
        if (!this.session?.adapter.agent.unlocked || isBusy(this.#machine)) return
        const overtaken = await this.#isOvertaken()
        if (overtaken && isAtRest(this.state)) await this.#giveWay()
        this.#unwatch ??= this.#writers.onWrite(() => void this.#audit())
      }),
    )
  }

  #stopWatching(): void {
    this.#unwatch?.()
    this.#unwatch = undefined
  }
}
