/** The one owner of a live session: it feeds the state machine, hands its effects to the connection, and keeps time. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { HistoryItem, StopReason } from '../../../shared/items'
import { Failure, type Problem, settle } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import type { Agent } from '../agents/agent'
import type { LiveRecord } from '../feed/feed'
import { limits } from '../limits'
import { Connection, type ConnectionContext, type Started } from './connection'
import type { AgentSession } from './agent-session'
import { begin, isOver, isSpare, step, type View, viewOf } from './machine'
import type { Command, Effect, Event, Input, Machine, Wish } from './machine/types'
import { setupOf } from './setup'

export interface LiveContext extends ConnectionContext {
  agentOf(id: string): Agent
  idleMilliseconds(): number
  /** Without a view, the session has no connection and nothing of the user's to keep. */
  changed(live: LiveSession, view: View | undefined): void
  items(ref: SessionRef, items: HistoryItem[]): void
  rewritten(ref: SessionRef): void
  turnEnded(ref: SessionRef, reason: StopReason): void
}

export class LiveSession {
  readonly ref: SessionRef
  /** When the session last came to rest. */
  restingSince = Date.now()
  readonly #context: LiveContext
  readonly #inputs: Input[] = []
  readonly #answers = new Map<string, PromiseWithResolvers<void>>()
  readonly #timers = new Map<'idle' | 'overdue' | 'others', NodeJS.Timeout>()
  #machine: Machine
  #view?: View
  #connection?: Connection
  #closing?: Promise<void>
  /** The first connection's session, if it was opened before its id was known. */
  #started?: Started
  /** The rows of a closed connection whose agent has no log. */
  #lastRecord?: LiveRecord

  constructor(context: LiveContext, ref: SessionRef, started?: Started & { fresh: boolean }) {
    this.ref = ref
    this.#context = context
    this.#started = started
    this.#machine = begin(context.agentOf(ref.agent).name, started?.fresh ?? false)
  }

  get session(): AgentSession | undefined {
    return this.#connection?.session
  }

  get record(): LiveRecord | undefined {
    return this.#connection?.feed?.record ?? this.#lastRecord
  }

  get isSpare(): boolean {
    return isSpare(this.#machine)
  }

  /** Whether the message is held here, or was lately taken by the agent. */
  knows(id: string): boolean {
    return this.#machine.taken.includes(id) || this.#machine.messages.some((message) => message.id === id)
  }

  /** Resolves once the message is with the agent or queued, and fails if it is returned instead. */
  deliver(command: Extract<Command, { type: 'send' | 'run' }>): Promise<void> {
    return this.#ask(command.type === 'send' ? command.message.id : command.id, command)
  }

  /** Connects if need be, and sets the option if there is one. */
  connect(option?: Wish['option']): Promise<void> {
    const id = randomUUID()
    return this.#ask(id, { type: 'wish', wish: { id, option } })
  }

  release(): Promise<void> {
    this.dispatch({ type: 'release' })
    return this.closed()
  }

  /** Resolves once a connection that is closing has closed. */
  async closed(): Promise<void> {
    await this.#closing
  }

  /** The next prompt has to connect anew. */
  expire(): void {
    this.dispatch({ type: 'outdated', cause: 'spent', connection: this.#machine.connection })
  }

  /** An input that an effect causes waits for the effects before it. */
  dispatch(input: Input): void {
    if (this.#inputs.push(input) > 1) return
    try {
      for (const next of this.#inputs) this.#step(next)
    } finally {
      this.#inputs.length = 0
    }
  }

  #ask(id: string, command: Command): Promise<void> {
    const answer = this.#answers.get(id) ?? Promise.withResolvers<void>()
    this.#answers.set(id, answer)
    this.dispatch(command)
    return answer.promise
  }

  #step(input: Input): void {
    const { machine, effects } = step(this.#machine, input)
    this.#machine = machine
    for (const effect of effects) this.#carryOut(effect)
    if (machine.phase.kind === 'connected' && !machine.fresh) {
      this.#context.released.note(this.ref, setupOf(machine.facts.options))
    }
    this.#setTimers()
    this.#publish()
  }

  #carryOut(effect: Effect): void {
    if (effect.type === 'connect') this.#open()
    else if (effect.type === 'close') this.#closing = this.#close(effect.overtaken)
    else if (effect.type === 'announce') this.#context.turnEnded(this.ref, effect.reason)
    else if (effect.type === 'settle') this.#answer(effect.id, effect.problem)
    else this.#connection?.carryOut(effect)
  }

  /** A refusal waits for the closing that it causes, so that its caller finds the session free. */
  #answer(id: string, problem: Problem | undefined): void {
    const answer = this.#answers.get(id)
    this.#answers.delete(id)
    if (problem) queueMicrotask(() => void this.closed().then(() => answer?.reject(new Failure(problem))))
    else answer?.resolve()
  }

  #open(): void {
    const { ref } = this
    const { connection: number } = this.#machine
    const isCurrent = () => this.#connection === connection
    const owner = {
      tell: (event: Event) => this.dispatch({ ...event, connection: number }),
      items: (items: HistoryItem[]) => (isCurrent() ? this.#context.items(ref, items) : undefined),
      rewritten: () => (isCurrent() ? this.#context.rewritten(ref) : undefined),
    }
    const connection: Connection = new Connection(this.#context, ref, owner, this.#started ?? this.#lastRecord?.items)
    this.#connection = connection
    this.#started = undefined
  }

  async #close(overtaken: boolean): Promise<void> {
    const connection = this.#connection
    const { connection: number, fresh } = this.#machine
    const outcome = await settle(() => connection?.close(!fresh && !overtaken))
    const { feed } = connection ?? {}
    this.#connection = undefined
    if (feed) this.#lastRecord = feed.hasLog ? undefined : feed.record
    if (feed?.hasLog) this.#context.rewritten(this.ref)
    this.dispatch({ type: 'released', problem: 'value' in outcome ? outcome.value : undefined, connection: number })
  }

  #setTimers(): void {
    const { phase, facts, connection } = this.#machine
    const turn = phase.kind === 'connected' ? phase.turn : undefined
    const mayWrite = phase.kind === 'connected' && (turn !== undefined || facts.background.length > 0)
    if (!this.#timers.has('idle')) this.restingSince = Date.now()
    this.#keepTimer('idle', this.isSpare, this.#context.idleMilliseconds(), () => void this.release())
    this.#keepTimer('overdue', turn?.stop === 'asked', limits.stop, () =>
      this.dispatch({ type: 'overdue', connection }),
    )
    this.#keepTimer('others', mayWrite && this.session?.adapter.agent.unlocked === true, limits.holderPoll, () => {
      void this.#connection?.lookForOthers()
    })
  }

  /** The timer repeats for as long as it is wanted. */
  #keepTimer(name: 'idle' | 'overdue' | 'others', wanted: boolean, milliseconds: number, action: () => void): void {
    if (wanted === this.#timers.has(name)) return
    clearInterval(this.#timers.get(name))
    if (wanted) this.#timers.set(name, setInterval(action, milliseconds))
    else this.#timers.delete(name)
  }

  #publish(): void {
    if (isOver(this.#machine)) return this.#context.changed(this, (this.#view = undefined))
    const before = this.#view
    const view = viewOf(this.#machine)
    if (before && isDeepStrictEqual(view.phase, before.phase)) view.phase = before.phase
    if (before && Object.entries(view).every(([name, value]) => value === Reflect.get(before, name))) return
    this.#context.changed(this, (this.#view = view))
  }
}
