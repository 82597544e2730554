/** The shell around one session's state machine: it feeds it inputs, carries out its effects, and keeps its timers. */
import { randomUUID } from 'node:crypto'
import type { ChannelState } from '../../../shared/channel'
import type { HistoryItem, PromptBlock } from '../../../shared/items'
import { Failure, type Problem, settle } from '../../../shared/problem'
import { refOf, type SessionRef } from '../../../shared/session'
import { limits } from '../limits'
import { findAgent } from '../agents'
import { Attachment, type AttachmentContext } from './attachment'
import type { LiveRecord } from './channels'
import type { LiveSession } from './live-session'
import { endsCommand, restoreOutput } from './lost-output'
import { begin, type Effect, type Input, isAtRest, type Machine, step } from './machine'
import type { Opened } from './opening'
import { Serial } from './serial'
import { setupOf } from './setup'

interface ChannelContext extends AttachmentContext {
  /** The channel has no session, and nothing of the user's to keep. */
  drop(channel: Channel): void
}

export class Channel {
  readonly ref: SessionRef
  /** When the session last changed its phase or came to rest. */
  activeAt = Date.now()
  readonly #context: ChannelContext
  readonly #attachment: Attachment
  readonly #serial = new Serial(() => this.#dropIfEmpty())
  #machine: Machine
  #timer?: NodeJS.Timeout

  constructor(context: ChannelContext, ref: SessionRef, fresh: boolean) {
    this.ref = refOf(ref)
    this.#context = context
    this.#machine = begin(ref, fresh)
    this.#attachment = new Attachment(context, this)
  }

  get session(): LiveSession | undefined {
    return this.#attachment.session
  }

  get record(): LiveRecord | undefined {
    return this.#attachment.record
  }

  get state(): ChannelState {
    return this.#machine.state
  }

  /** Letting go would cut nothing short, and the session could be attached again. */
  get isSpare(): boolean {
    return isAtRest(this.state) && (this.state.fresh || this.session?.reopens === true)
  }

  adopt(opened: Opened, position = opened.session.record.position): void {
    const { session } = opened
    this.#attachment.hold(opened, position)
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
    await this.#serial.run((signal) => this.#attachment.attach(signal))
  }

  send(blocks: PromptBlock[], steer?: boolean): Promise<void> {
    return this.#serial.run(async (signal) => {
      // An adapter takes a moment to end, and a message that comes meanwhile is for the next one.
      const adapter = this.session?.adapter
      if (adapter && !adapter.isRunning) await this.#fail(await adapter.abort({ key: 'chat.released' }))
      if (!this.#machine.turn) await this.#attachment.ensureWritable(signal)
      if (!this.state.abilities.images && blocks.some(({ type }) => type === 'image')) {
        const { name } = findAgent(this.ref.agent, this.#context.host.settings())
        throw new Failure({ key: 'chat.noImages', values: { agent: name } })
      }
      this.dispatch({ type: 'send', message: { id: randomUUID(), blocks }, steer })
    })
  }

  setOption(id: string, value: string | boolean): Promise<void> {
    return this.#serial.run(async (signal) => {
      await (await this.#attachment.attach(signal)).setOption(id, value)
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
      await this.#attachment.detach()
      this.#attachment.record = undefined
      this.#machine = begin(this.ref, this.state.fresh)
      // The window takes the queue back on this, which must not wait: a next message may keep the channel in use.
      this.#context.events.emit('state', this.ref, null)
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
    if (input.type === 'ended') this.#attachment.refused = !input.taken
    if (this.session && !this.state.fresh) this.#context.released.note(this.ref, setupOf(this.state.options).mode)
    if (this.state.phase !== before.phase || isAtRest(this.state) !== isAtRest(before)) this.#setTimer()
    if (this.state !== before) this.#context.events.emit('state', this.ref, this.state)
    for (const effect of effects) this.#carryOut(effect)
  }

  #carryOut(effect: Effect): void {
    const { session } = this
    switch (effect.type) {
      case 'prompt':
        this.#attachment.writers.expect(effect.message.blocks)
        return session?.prompt(effect.message)
      case 'steer': {
        const { message } = effect
        this.#attachment.writers.expect(message.blocks)
        return void session?.steer(message).then((taken) => taken || this.dispatch({ type: 'missed', message }))
      }
      case 'reply':
        return session?.requests.reply(effect.id, effect.answer)
      case 'cancel':
        return session?.cancel()
      case 'advance':
        return void this.#serial.run(async (signal) => {
          if (!this.session || this.#machine.turn || this.state.queue.length === 0) return
          const outcome = await settle(() => this.#attachment.ensureWritable(signal))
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

  async #fail(problem: Problem): Promise<void> {
    await this.#attachment.detach()
    this.dispatch({ type: 'lost', problem })
  }

  /** Accounts for the log between turns, which shows another program's at once and keeps the next check short. */
  #audit(): void {
    if (!this.session?.adapter.agent.unlocked) return
    void settle(() =>
      this.#serial.run(async () => {
        if (!this.session || this.#machine.turn) return
        const overtaken = await this.#attachment.writers.overtaken(this.session.record)
        if (overtaken && isAtRest(this.state)) await this.#attachment.giveWay()
        else this.#attachment.writers.watch(() => this.#audit())
      }),
    )
  }
}
