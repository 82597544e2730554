/**
 * One session while it is open in an adapter. It turns what the agent says into items and inputs for the state
 * machine, and carries the machine's effects to the agent. It decides nothing about queues or phases.
 */
import { randomUUID } from 'node:crypto'
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { OpenRequest, QueuedMessage, SessionOption } from '../../shared/channel'
import type { Answer } from '../../shared/ipc/chat'
import type { Cursor, HistoryItem } from '../../shared/items'
import { type Problem, settle } from '../../shared/problem'
import { capabilitiesOf } from '../acp/abilities'
import type { Adapter, SessionListener } from '../acp/adapter'
import { toContent } from '../acp/content'
import { toRequest } from '../acp/forms'
import { limits } from '../acp/limits'
import { modesOption, quotaOf, withConfig, withMode } from '../acp/options'
import type { Lease } from '../acp/pool'
import { ItemRecord } from '../acp/record'
import { Transcriber } from '../acp/transcriber'
import { settlesWithin } from '../acp/waiting'
import type { LiveMerger } from '../agents/agent'
import type { LiveRecord } from './channels'
import type { Facts, Input } from './machine'

export interface SessionOwner {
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
  readonly #lease: Lease
  readonly #replies = new Map<string, (answer?: Answer) => void>()
  /** What comes before there is an owner is kept in `record`, `facts` and here. */
  readonly #early: Input[] = []
  #owner?: SessionOwner
  #merger?: LiveMerger
  #turn?: { heard: boolean; done: Promise<void> }
  #stopped = false
  #closing?: Promise<void>

  constructor(lease: Lease, sessionId: string) {
    this.#lease = lease
    this.adapter = lease.adapter
    this.sessionId = sessionId
    this.transcriber = new Transcriber(lease.adapter.agent)
  }

  /** `position` is where the log ended when the session was opened. */
  start(owner: SessionOwner, position: Cursor | undefined): void {
    const { agent, launch, process } = this.adapter
    const context = { sessionId: this.sessionId, env: launch.env, sidePipe: process.sidePipe, position }
    this.#owner = owner
    this.#merger = agent.merge?.({ ...context, emit: (items) => this.#keep(items) })
    for (const input of [{ type: 'facts', facts: this.facts } as const, ...this.#early.splice(0)]) owner.input(input)
  }

  learn(facts: Facts): void {
    this.facts = { ...this.facts, ...facts }
    this.#owner?.input({ type: 'facts', facts })
  }

  update(notification: acp.SessionNotification): void {
    const { update, sessionId } = notification
    const items = this.transcriber.update(notification)
    if (this.#turn) this.#turn.heard ||= items.some(isWork)
    this.#show(items)
    if (sessionId !== this.sessionId) return
    const facts = factsOf(update, this.facts.options)
    if (facts) this.learn(facts)
    const signal = this.#turn ? undefined : this.adapter.agent.turnSignal?.(update)
    // The last words of a stopped turn can come after its end.
    if (signal && !this.#stopped) this.#owner?.input({ type: signal === 'started' ? 'woke' : 'rested' })
  }

  async permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse> {
    const { transcriber } = this
    const { sessionId, toolCall } = request
    const callId = toolCall.toolCallId
    const events = transcriber.calls.update({ ...toolCall, status: 'pending' }, false)
    const asked = transcriber.place([...events, transcriber.calls.note({ id: callId, approval: 'asked' })], sessionId)
    this.#show(asked)
    // What is asked for comes last, so that no other source can change what the user is shown.
    const call = Object.assign(
      { id: callId },
      this.record.row(`tool_call:${callId}`),
      this.#merger ? undefined : events[0],
    )
    const options = request.options.map(({ optionId: id, name, kind }) => ({ id, name, kind }))
    const subagent = transcriber.subagentTitle(sessionId)
    const answer = await this.#ask({ id: randomUUID(), type: 'permission', call, options, subagent }, signal)
    const chosen = options.find(({ id }) => answer?.type === 'option' && id === answer.optionId)
    const approval = chosen && (chosen.kind.startsWith('allow') ? 'allowed' : 'rejected')
    this.#show(transcriber.place([transcriber.calls.answered(callId, approval)], sessionId))
    return { outcome: chosen ? { outcome: 'selected', optionId: chosen.id } : { outcome: 'cancelled' } }
  }

  async question(question: acp.CreateElicitationRequest, signal: AbortSignal): Promise<acp.CreateElicitationResponse> {
    const request = toRequest(randomUUID(), question)
    const answer = request && (await this.#ask(request, signal))
    if (answer?.type !== 'accept') return { action: answer ? 'decline' : 'cancel' }
    return request?.type === 'form' ? { action: 'accept', content: answer.values } : { action: 'accept' }
  }

  quota(pools: acp.QuotaPool[]): void {
    this.learn({ quota: quotaOf(pools) })
  }

  ended(problem: Problem): void {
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
    if (taken) this.#show([{ type: 'user', id, blocks, at: Date.now() }])
    return taken
  }

  reply(id: string, answer?: Answer): void {
    this.#replies.get(id)?.(answer)
    this.#replies.delete(id)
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
    if (this.#turn && adapter.isRunning) this.cancel()
    for (const id of this.#replies.keys()) this.reply(id)
    if (this.#turn) await settlesWithin(limits.release, this.#turn.done)
    if (adapter.isRunning && capabilitiesOf(await adapter.ready).close) {
      await settle(() => adapter.ask((agent) => agent.request('session/close', { sessionId }), limits.release))
    }
    adapter.forget(this)
    await this.#lease.release()
    if (this.#turn) await settlesWithin(limits.terminate, this.#turn.done)
    this.#show(this.transcriber.place(this.transcriber.calls.abandon(true)))
    this.#merger?.close()
    this.#owner = undefined
  }

  async #run({ id, blocks }: QueuedMessage, turn: { heard: boolean }): Promise<void> {
    const request: acp.PromptRequest = { sessionId: this.sessionId, prompt: blocks.map(toContent) }
    const answer = settle(() =>
      this.adapter.ask<acp.PromptResponse>((agent) => agent.request('session/prompt', request), Infinity),
    )
    this.#show([this.transcriber.beginTurn(id, blocks)])
    const outcome = await answer
    const problem = 'problem' in outcome && !this.#closing ? outcome.problem : undefined
    const failure = problem ? { reason: 'failed' as const, problem } : { reason: 'cancelled' as const }
    const { end, items } = this.transcriber.endTurn(id, 'value' in outcome ? outcome.value : failure)
    this.#show(items)
    if (this.#merger) await settlesWithin(limits.release, this.#merger.settle())
    this.#turn = undefined
    const isGone = problem?.key === 'chat.sessionGone' || problem?.remedies?.includes('reconnect')
    const taken = !problem?.remedies?.includes('sign-in') && (turn.heard || !isGone)
    this.#owner?.input({ type: 'ended', reason: end.reason, taken })
    if (problem && isGone) this.#owner?.lost({ ...problem, remedies: ['reconnect'] })
  }

  #ask(request: OpenRequest, signal: AbortSignal): Promise<Answer | undefined> {
    const input = (next: Input) => (this.#owner ? this.#owner.input(next) : this.#early.push(next))
    if (signal.aborted || this.#closing) return Promise.resolve(undefined)
    signal.addEventListener('abort', () => input({ type: 'answered', id: request.id }))
    return new Promise((resolve) => {
      this.#replies.set(request.id, resolve)
      input({ type: 'asked', request })
    })
  }

  #show(items: HistoryItem[]): void {
    if (items.length === 0) return
    if (this.#merger) this.#merger.take(items)
    else this.#keep(items)
    const background =
      this.#turn && items.every((item) => !isTurnResult(item)) ? undefined : this.transcriber.calls.running()
    if (background && String(background) !== String(this.facts.background ?? [])) this.learn({ background })
  }

  #keep(items: HistoryItem[]): void {
    this.record.add(items)
    this.#owner?.items(items)
  }
}

function isWork(item: HistoryItem): boolean {
  return item.type === 'event' && item.event.type !== 'plan' && item.event.type !== 'usage'
}

function isTurnResult(item: HistoryItem): boolean {
  return item.type === 'event' && item.event.type === 'turn_result'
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
