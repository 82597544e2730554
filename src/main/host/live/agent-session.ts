/**
 * One session while it is open in an adapter. It turns what the agent says into items and events, and asks the
 * agent what it is told to.
 */
import type * as acp from '@agentclientprotocol/sdk/unstable'
import { commandOf, type Outgoing, type SessionOption } from '../../../shared/live'
import { type HistoryItem, textOf, type ToolCall } from '../../../shared/items'
import { splitNote, wrapNote } from '../../../shared/note'
import { type Problem, settle } from '../../../shared/problem'
import { titleWithoutBrief } from '../../../shared/session-mention'
import type { Capabilities } from '../acp/abilities'
import type { Adapter, SessionListener } from '../acp/adapter'
import { toContent } from '../acp/content'
import { limits } from '../limits'
import { changeOption, quotaOf, withConfig, withMode } from '../acp/options'
import type { Lease } from '../acp/pool'
import { ItemRecord } from '../acp/record'
import { isWork, type LiveRecord, type TurnOutcome } from '../feed/feed'
import { Transcriber, type TurnEnd } from '../acp/transcriber'
import { settlesWithin } from '../waiting'
import type { Event, Facts } from './machine/types'
import { Requests } from './requests'

interface SessionOwner {
  tell(event: Event): void
  /** Adds items to `record`, perhaps not at once. */
  items(items: HistoryItem[]): void
  shown(): Promise<void>
}

type Learnt = Partial<Omit<Facts, 'abilities'>> & { abilities?: Capabilities['abilities'] }

export class AgentSession implements SessionListener {
  readonly sessionId: string
  readonly adapter: Adapter
  readonly transcriber: Transcriber
  readonly record: ItemRecord & LiveRecord = new ItemRecord()
  facts: Partial<Facts> & { options: SessionOption[] } = { options: [] }
  readonly requests = new Requests(this)
  /** What ended the adapter, if that was not the session's closing. */
  endedBy?: Promise<Problem>
  readonly #lease: Lease
  readonly #closes: boolean
  /** What comes before there is an owner is kept in `record`, `facts` and here. */
  readonly #early: Event[] = []
  #owner?: SessionOwner
  #turn?: { heard: boolean; replied: boolean; done: Promise<void> }
  /** What the agent says can only repeat the history that `record` has. Undefined until it has said anything. */
  #repeats?: boolean
  #stopped = false
  #closing?: Promise<void>

  constructor(lease: Lease, can: Capabilities, sessionId: string) {
    this.#lease = lease
    this.#closes = can.close
    this.adapter = lease.adapter
    this.sessionId = sessionId
    this.transcriber = new Transcriber(lease.adapter.agent)
  }

  start(owner: SessionOwner): void {
    this.#owner = owner
    for (const event of this.#early.splice(0)) owner.tell(event)
  }

  learn({ abilities, ...others }: Learnt): void {
    const { commandAttachments, defersOptions } = this.adapter.agent
    const quirks = { commandAttachments: commandAttachments !== 'dropped', optionsAtOnce: !defersOptions }
    const facts = abilities ? { ...others, abilities: { ...abilities, ...quirks } } : others
    this.facts = { ...this.facts, ...facts }
    this.#owner?.tell({ type: 'facts', facts })
  }

  tell(event: Event): void {
    if (this.#owner) this.#owner.tell(event)
    else this.#early.push(event)
  }

  show(items: HistoryItem[]): void {
    if (items.length === 0) return
    if (this.#owner) this.#owner.items(items)
    else this.record.add(items)
    if (!this.#turn || this.facts.background?.length) this.#noteBackground()
  }

  async shown(): Promise<void> {
    await this.#owner?.shown()
  }

  update(notification: acp.SessionNotification): void {
    const { update, sessionId } = notification
    const { agent } = this.adapter
    if (agent.ignores?.(update)) return
    const currentModeId = agent.modeIn?.(update)
    if (currentModeId)
      return this.update({ sessionId, update: { sessionUpdate: 'current_mode_update', currentModeId } })
    // Some agents replay a session that is only resumed. One that can begin a turn by itself is known not to.
    const hasHistory = () => this.record.position !== undefined || this.record.rows().length > 0
    this.#repeats ??= !agent.turnSignal && !this.transcriber.replaying && hasHistory()
    const items = this.#repeats && isConversation(update) ? [] : this.transcriber.update(notification)
    if (this.#turn) this.#turn.heard ||= items.some(isWork)
    if (this.#turn) this.#turn.replied ||= 'messageId' in update && Boolean(update.messageId)
    this.show(items)
    if (sessionId !== this.sessionId) return
    const facts = factsOf(update, this.facts.options)
    if (facts) this.learn(facts)
    const signal = this.#turn ? undefined : agent.turnSignal?.(update)
    // The last words of a stopped turn can come after its end.
    if (signal && !this.#stopped) this.#owner?.tell({ type: signal === 'started' ? 'woke' : 'rested' })
  }

  quota(pools: acp.QuotaPool[]): void {
    this.learn({ quota: quotaOf(pools) })
  }

  ending(problem: Problem, ended: Promise<Problem>): void {
    if (this.#closing) return
    this.endedBy = ended
    this.tell({ type: 'lost', problem })
  }

  /** `note` is Rejoin's own, and no part of the message's row. */
  async prompt(message: Outgoing, note?: string): Promise<TurnEnd & TurnOutcome> {
    const { promise: done, resolve } = Promise.withResolvers<void>()
    const turn = (this.#turn = { heard: false, replied: false, done })
    this.#stopped = this.#repeats = false
    const request = this.#requestFor(message)
    if (note) request.prompt.push({ type: 'text', text: wrapNote(note) })
    const answer = settle(() =>
      this.adapter.ask<acp.PromptResponse>((agent) => agent.request('session/prompt', request), Infinity),
    )
    this.show([this.transcriber.beginTurn(message.id, message.blocks)])
    const outcome = await answer
    // Closing makes a prompt fail, which is no fault of the agent's.
    const failed = 'problem' in outcome && (this.endedBy !== undefined || !this.#closing)
    const problem = failed ? this.#ofOpenSession(outcome.problem) : undefined
    const failure =
      problem && !this.#stopped ? { reason: 'failed' as const, problem } : { reason: 'cancelled' as const }
    const { end, items } = this.transcriber.endTurn(message.id, 'value' in outcome ? outcome.value : failure)
    this.show(items)
    this.#turn = undefined
    this.#noteBackground()
    resolve()
    const accepted = turn.heard || 'value' in outcome || (failed && !problem?.remedies?.includes('reconnect'))
    return { id: message.id, reason: end.reason, problem: problem ?? end.problem, accepted, replied: turn.replied }
  }

  /** Whether the agent says that the message joins the running turn. */
  async steer(message: Outgoing): Promise<boolean> {
    const request = { ...this.#requestFor(message), _meta: { steering: { idleBehavior: 'promptRequired' } } }
    this.show([{ type: 'user', id: message.id, blocks: message.blocks, at: Date.now() }])
    const answer = await settle(() =>
      this.adapter.ask((agent) => agent.request<{ outcome: string }>('_session/steering', request), Infinity),
    )
    // An adapter that has ended meanwhile may still have passed it on, which only the log can tell.
    return 'value' in answer ? ['injected', 'startedNewTurn'].includes(answer.value.outcome) : !this.adapter.isRunning
  }

  /** If this fails, the subagent runs all the same. */
  hearSubagent(sessionId: string, call: ToolCall): void {
    const { adapter } = this
    this.transcriber.addSubagent(this.sessionId, sessionId, call)
    if (adapter.hasOpen(sessionId)) return
    const request = { sessionId, cwd: this.facts.cwd ?? '', mcpServers: [] }
    void adapter.listen(sessionId, this)
    void settle(() => adapter.ask((agent) => agent.request('session/resume', request)))
  }

  cancel(): void {
    this.#stopped = true
    this.transcriber.calls.interrupt()
    // If this cannot be sent, the adapter's end is reported by itself.
    void settle(() => this.adapter.ask((agent) => agent.notify('session/cancel', { sessionId: this.sessionId })))
  }

  async setOption(id: string, value: string | boolean): Promise<void> {
    const change = await changeOption(this.adapter, this.sessionId, { id, value })
    this.learn({ options: change(this.facts.options) })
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
    await Promise.all([this.#lease.release(), this.endedBy])
    if (this.#turn) await settlesWithin(limits.terminate, this.#turn.done)
    this.show(this.transcriber.place(this.transcriber.calls.abandon(true)))
    this.#owner = undefined
  }

  #requestFor({ blocks }: Outgoing): acp.PromptRequest {
    const textLast = this.adapter.agent.commandAttachments === 'first' && commandOf(textOf(blocks))
    const ordered = textLast ? blocks.toSorted((a, b) => Number(a.type === 'text') - Number(b.type === 'text')) : blocks
    return { sessionId: this.sessionId, prompt: ordered.map(toContent) }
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
}

function isConversation({ sessionUpdate: kind }: acp.SessionUpdate): boolean {
  return kind.endsWith('_chunk') || kind.startsWith('tool_call')
}

function factsOf(update: acp.SessionUpdate, options: SessionOption[]): Partial<Facts> | undefined {
  switch (update.sessionUpdate) {
    case 'config_option_update':
      return { options: withConfig(options, update.configOptions) }
    case 'current_mode_update':
      return { options: withMode(options, update.currentModeId) }
    case 'session_info_update': {
      const title = titleWithoutBrief(splitNote(update.title ?? '').words)
      return title ? { title } : undefined
    }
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
