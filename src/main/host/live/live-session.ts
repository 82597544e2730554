/**
 * One session while it is open in an adapter. It turns what the agent says into items and inputs for the state
 * machine, and carries the machine's effects to the agent. It decides nothing about queues or phases.
 */
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { QueuedMessage, SessionOption } from '../../../shared/channel'
import type { Cursor, HistoryItem } from '../../../shared/items'
import { type Problem, settle } from '../../../shared/problem'
import type { Capabilities } from '../acp/abilities'
import type { Adapter, SessionListener } from '../acp/adapter'
import { toContent } from '../acp/content'
import { limits } from '../limits'
import { modesOption, quotaOf, withConfig, withFixedMode, withMode } from '../acp/options'
import type { Lease } from '../acp/pool'
import { ItemRecord } from '../acp/record'
import { Transcriber } from '../acp/transcriber'
import { settlesWithin } from '../waiting'
import type { LiveMerger } from '../agents/adapter'
import type { LiveRecord } from './channels'
import type { Facts, Input } from './machine'
import { Requests } from './requests'

interface SessionOwner {
  input(input: Input): void
  items(items: HistoryItem[]): void
  /** The session can no longer be used, and has to be closed. */
  lost(problem: Problem): void
}

export class LiveSession implements SessionListener {
  readonly sessionId: string
  readonly adapter: Adapter
  readonly transcriber: Transcriber
  readonly record: ItemRecord & LiveRecord = new ItemRecord()
  facts: Facts & { options: SessionOption[] } = { options: [] }
  readonly requests = new Requests(this)
  /** Once released, it could be opened again. */
  readonly reopens: boolean
  readonly #lease: Lease
  readonly #closes: boolean
  /** What comes before there is an owner is kept in `record`, `facts` and here. */
  readonly #early: Input[] = []
  #owner?: SessionOwner
  #merger?: LiveMerger
  #turn?: { heard: boolean; done: Promise<void> }
  #stopped = false
  #crashed = false
  #closing?: Promise<void>

  constructor(lease: Lease, can: Capabilities, sessionId: string) {
    this.#lease = lease
    this.#closes = can.close
    this.reopens = can.resume || can.load
    this.adapter = lease.adapter
    this.sessionId = sessionId
    this.transcriber = new Transcriber(lease.adapter.agent)
  }

  /** `position` is where the log ended when the session was opened. */
  start(owner: SessionOwner, position: Cursor | undefined): void {
    const { agent, launch, process } = this.adapter
    const context = { sessionId: this.sessionId, env: launch.env, sidePipe: process.sidePipe, position }
    this.#owner = owner
    this.#merger = agent.merge?.({
      ...context,
      emit: (items) => this.#keep(items),
      showMode: (mode) => this.learn({ options: withFixedMode(this.facts.options, mode) }),
    })
    for (const input of [{ type: 'facts', facts: this.facts } as const, ...this.#early.splice(0)]) owner.input(input)
  }

  learn(facts: Facts): void {
    this.facts = { ...this.facts, ...facts }
    this.#owner?.input({ type: 'facts', facts })
  }

  tell(input: Input): void {
    if (this.#owner) this.#owner.input(input)
    else this.#early.push(input)
  }

  show(items: HistoryItem[]): void {
    if (items.length === 0) return
    if (this.#merger) this.#merger.take(items)
    else this.#keep(items)
    if (!this.#turn || this.facts.background?.length) this.#noteBackground()
  }

  update(notification: acp.SessionNotification): void {
    const { update, sessionId } = notification
    if (this.adapter.agent.ignores?.(update)) return
    const items = this.transcriber.update(notification)
    if (this.#turn) this.#turn.heard ||= items.some(isWork)
    this.show(items)
    if (sessionId !== this.sessionId) return
    const facts = factsOf(update, this.facts.options)
    if (facts) this.learn(facts)
    const signal = this.#turn ? undefined : this.adapter.agent.turnSignal?.(update)
    // The last words of a stopped turn can come after its end.
    if (signal && !this.#stopped) this.#owner?.input({ type: signal === 'started' ? 'woke' : 'rested' })
  }

  quota(pools: acp.QuotaPool[]): void {
    this.learn({ quota: quotaOf(pools) })
  }

  ended(problem: Problem): void {
    this.#crashed = !this.#closing
    this.#owner?.lost(problem)
  }

  prompt(message: QueuedMessage): void {
    const { promise: done, resolve } = Promise.withResolvers<void>()
    const turn = (this.#turn = { heard: false, done })
    this.#stopped = false
    void this.#run(message, turn).finally(resolve)
  }

  /** Whether the message joined the running turn. */
  async steer({ id, blocks }: QueuedMessage): Promise<boolean> {
    const _meta = { steering: { idleBehavior: 'promptRequired' } }
    const request = { sessionId: this.sessionId, prompt: blocks.map(toContent), _meta }
    const answer = await settle(() =>
      this.adapter.ask((agent) => agent.request<{ outcome: string }>('_session/steering', request), Infinity),
    )
    const taken = 'value' in answer && ['injected', 'startedNewTurn'].includes(answer.value.outcome)
    if (taken) this.show([{ type: 'user', id, blocks, at: Date.now() }])
    return taken
  }

  cancel(): void {
    this.#stopped = true
    this.transcriber.calls.interrupt()
    // If this cannot be sent, the adapter's end is reported by itself.
    void settle(() => this.adapter.ask((agent) => agent.notify('session/cancel', { sessionId: this.sessionId })))
  }

  async setOption(configId: string, value: string | boolean): Promise<void> {
    const { sessionId, adapter } = this
    if (configId === modesOption) {
      await adapter.ask((agent) => agent.request('session/set_mode', { sessionId, modeId: String(value) }))
      return this.learn({ options: withMode(this.facts.options, String(value)) })
    }
    const typed = typeof value === 'boolean' ? { type: 'boolean' as const, value } : { value }
    const answer = await adapter.ask((agent) =>
      agent.request('session/set_config_option', { sessionId, configId, ...typed }),
    )
    this.learn({ options: withConfig(this.facts.options, answer.configOptions) })
  }

  /** Ends the turn, closes the session and gives the adapter back, each with a time limit. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close())
  }

  async #close(): Promise<void> {
    const { adapter, sessionId } = this
    if (this.#turn && !this.#stopped && adapter.isRunning) this.cancel()
    this.requests.close()
    if (this.#turn) await settlesWithin(limits.release, this.#turn.done)
    if (adapter.isRunning && this.#closes) {
      await settle(() => adapter.ask((agent) => agent.request('session/close', { sessionId }), limits.release))
    }
    adapter.forget(this)
    await this.#lease.release()
    if (this.#turn) await settlesWithin(limits.terminate, this.#turn.done)
    this.show(this.transcriber.place(this.transcriber.calls.abandon(true)))
    this.#merger?.close()
    this.#owner = undefined
  }

  async #run({ id, blocks }: QueuedMessage, turn: { heard: boolean }): Promise<void> {
    const request: acp.PromptRequest = { sessionId: this.sessionId, prompt: blocks.map(toContent) }
    const answer = settle(() =>
      this.adapter.ask<acp.PromptResponse>((agent) => agent.request('session/prompt', request), Infinity),
    )
    this.show([this.transcriber.beginTurn(id, blocks)])
    const outcome = await answer
    const problem =
      'problem' in outcome && (this.#crashed || !this.#closing) ? this.#ofOpenSession(outcome.problem) : undefined
    const failure =
      problem && !this.#stopped ? { reason: 'failed' as const, problem } : { reason: 'cancelled' as const }
    const { end, items } = this.transcriber.endTurn(id, 'value' in outcome ? outcome.value : failure)
    this.show(items)
    if (this.#merger) await settlesWithin(limits.release, this.#merger.settle())
    this.#turn = undefined
    this.#noteBackground()
    const isGone = problem?.remedies?.includes('reconnect')
    const taken = !problem?.remedies?.includes('sign-in') && (turn.heard || !isGone)
    this.#owner?.input({ type: 'ended', reason: end.reason, taken })
    if (problem && isGone) this.#owner?.lost(problem)
  }

  /** An adapter that no longer knows an open session has lost the process behind it. */
  #ofOpenSession(problem: Problem): Problem {
    return problem.key === 'chat.sessionGone' ? { ...problem, key: 'chat.hungUp', remedies: ['reconnect'] } : problem
  }

  /** During a turn, commands only leave the list: those that start in it are the turn's own. */
  #noteBackground(): void {
    const { background: before = [] } = this.facts
    const background = this.transcriber.calls.running().filter((command) => !this.#turn || before.includes(command))
    if (String(background) !== String(before)) this.learn({ background })
  }

  #keep(items: HistoryItem[]): void {
    this.record.add(items)
    this.#owner?.items(items)
  }
}

function isWork(item: HistoryItem): boolean {
  return item.type === 'event' && item.event.type !== 'plan' && item.event.type !== 'usage'
}

function factsOf(update: acp.SessionUpdate, options: SessionOption[]): Facts | undefined {
  switch (update.sessionUpdate) {
    case 'config_option_update':
      return { options: withConfig(options, update.configOptions) }
    case 'current_mode_update':
      return { options: withMode(options, update.currentModeId) }
    case 'session_info_update':
      return update.title ? { title: update.title } : undefined
    case 'available_commands_update':
      return {
        commands: update.availableCommands.map(({ name, description, input }) => ({
          name,
          description,
          hint: input?.hint,
        })),
      }
    default:
      return undefined
  }
}
