/**
 * Turns the updates of one session into items, for live turns and replays alike.
 * A subagent comes as a session of its own, and is shown under a tool call of its parent.
 */
import { randomUUID } from 'node:crypto'
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { ChatStreamEvent, Compaction, HistoryItem, PromptBlock, StopReason, ToolCall } from '../../../shared/items'
import type { Problem } from '../../../shared/problem'
import { known } from '../../../shared/rows'
import type { Agent } from '../agents/agent'
import { fields, parseFields, string } from '../agents/logs/json'
import { Prompt } from '../agents/logs/prompt'
import { addToPrompt, plainText } from './content'
import { localId } from './ids'
import { ToolCalls } from './tool-calls'

export interface TurnEnd {
  reason: StopReason
  problem?: Problem
}

interface Subagent {
  sessionId: string
  /** The session that started it. */
  owner: string
  /** The session at the top, which is the owner unless that is a subagent too. */
  top: string
  title?: string
  /** Known from the first message to it. */
  callId?: string
}

const stopReasons: Record<acp.StopReason, StopReason> = {
  end_turn: 'completed',
  cancelled: 'cancelled',
  refusal: 'refused',
  max_tokens: 'max-tokens',
  max_turn_requests: 'max-tokens',
}
const compactionStatuses: Record<string, Compaction['status']> = { in_progress: 'running', completed: 'completed' }

export class Transcriber {
  readonly calls: ToolCalls
  /** A replay has no times, and is the only source of the user's own messages. */
  replaying = false
  readonly #agent: Agent
  readonly #subagents = new Map<string, Subagent>()
  readonly #summaries = new Map<string, string>()
  #serial = 0
  readonly #liveId = randomUUID()
  /** The message that a chunk without an id continues. */
  #latest?: { kind: string; givenId?: string; id: string; text: string; prompt: Prompt }
  /** Set once the agent has said that the turn failed. Text without an id then gives the cause. */
  #failure?: string

  constructor(agent: Agent) {
    this.#agent = agent
    this.calls = new ToolCalls(agent, () => this.#now())
  }

  update({ sessionId, update }: acp.SessionNotification): HistoryItem[] {
    const subagent = this.#subagents.get(sessionId)
    if (!subagent && this.#agent.turnSignal?.(update) === 'failed') this.#failure = ''
    if (update.sessionUpdate === 'user_message_chunk') return this.replaying && !subagent ? this.#prompt(update) : []
    if (update.sessionUpdate === 'subagent_update') return this.#subagent(sessionId, update)
    if (update.sessionUpdate === 'session_message') return this.#delegation(sessionId, update)
    return this.place(this.#events(update), sessionId)
  }

  /** Puts events at this moment, and under the subagent if the session is one. */
  place(events: ChatStreamEvent[], sessionId = ''): HistoryItem[] {
    const subagent = events.length > 0 ? this.#subagents.get(sessionId) : undefined
    const call = subagent && !subagent.callId ? this.#announce(subagent, subagent.sessionId) : []
    const placement = known({ at: this.#now(), parent: subagent?.callId })
    return [...call, ...events.map((event): HistoryItem => ({ ...placement, type: 'event', event }))]
  }

  /** For a subagent that the adapter does not announce. */
  addSubagent(owner: string, sessionId: string, { id: callId, title }: ToolCall): void {
    this.#subagents.set(sessionId, { sessionId, owner, top: owner, title, callId })
  }

  subagentTitle(sessionId: string): string | undefined {
    return this.#subagents.get(sessionId)?.title
  }

  beginTurn(id: string, blocks: PromptBlock[]): HistoryItem {
    this.#latest = this.#failure = undefined
    return { type: 'user', id, blocks, at: this.#now() }
  }

  endTurn(id: string, outcome: acp.PromptResponse | TurnEnd): { end: TurnEnd; items: HistoryItem[] } {
    const end = 'reason' in outcome ? outcome : this.#endOf(outcome)
    const events = this.calls.abandon(false)
    // An error that was also sent as a message is shown once.
    const isSaid = this.#latest?.kind === 'message' && this.#latest.text.trim() === end.problem?.detail
    const problem = end.problem && isSaid ? known({ ...end.problem, detail: undefined }) : end.problem
    if ('usage' in outcome && outcome.usage?.totalTokens) {
      const { inputTokens: input, outputTokens: output, cachedReadTokens, cachedWriteTokens } = outcome.usage
      const cached = known({ cacheRead: cachedReadTokens ?? undefined, cacheWrite: cachedWriteTokens ?? undefined })
      events.push({ type: 'usage', tokens: { input, output, ...cached } })
    }
    events.push(known({ type: 'turn_result', id, stopReason: end.reason, problem }))
    this.#latest = this.#failure = undefined
    return { end, items: this.place(events) }
  }

  #endOf({ stopReason }: acp.PromptResponse): TurnEnd {
    if (this.#failure === undefined) return { reason: stopReasons[stopReason] ?? 'completed' }
    // A provider's error can arrive as the raw body of its response.
    const detail = string(fields(parseFields(this.#failure)?.error).message) ?? this.#failure.trim()
    return {
      reason: 'failed',
      problem: { key: 'chat.refused', values: { agent: this.#agent.name }, detail, remedies: ['retry'] },
    }
  }

  #now(): number | undefined {
    return this.replaying ? undefined : Date.now()
  }

  /** A replay gives the same ids each time. */
  #newId(): string {
    return localId(`${this.replaying ? 'replay' : this.#liveId}-${++this.#serial}`)
  }

  #continued(kind: string, id: string | null | undefined) {
    const givenId = id ?? undefined
    if (this.#latest?.kind !== kind || this.#latest.givenId !== givenId) {
      this.#latest = { kind, givenId, id: givenId ?? this.#newId(), text: '', prompt: new Prompt() }
    }
    return this.#latest
  }

  #prompt({ messageId, content }: acp.ContentChunk): HistoryItem[] {
    const meant = (content.type === 'text' && this.#agent.replayedText?.(content.text)) || content
    if (meant === 'interruption') {
      return this.place([{ type: 'turn_result', id: messageId ?? this.#newId(), stopReason: 'cancelled' }])
    }
    const { id, prompt } = this.#continued('user', messageId)
    addToPrompt(prompt, meant)
    return prompt.items(id, undefined)
  }

  #events(update: acp.SessionUpdate): ChatStreamEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (this.#failure === undefined || update.messageId) return this.#chunk('message', update)
        this.#failure += plainText([update.content])
        return []
      case 'agent_thought_chunk':
        return this.#chunk('thought', update)
      case 'tool_call':
        this.#latest = undefined
        return this.calls.update(update, true)
      case 'tool_call_update':
        return this.calls.update(update, false)
      case 'plan':
        return [toPlan(update.entries)]
      case 'plan_update':
        // A plan in prose is shown by the call that asks for its approval.
        return update.plan.type === 'items' ? [toPlan(update.plan.entries)] : []
      case 'plan_removed':
        return [toPlan([])]
      case 'usage_update': {
        const cost = update.cost ? { amount: update.cost.amount, currency: update.cost.currency } : undefined
        return [known({ type: 'usage', contextUsed: update.used, contextSize: update.size, cost })]
      }
      case 'notice': {
        const text = [update.title, update.description].filter(Boolean).join('\n')
        return [{ type: 'notice', id: this.#newId(), level: update.severity === 'info' ? 'info' : 'warning', text }]
      }
      case 'compaction_update': {
        const { compactionId: id, status, summary, error } = update
        const texts = { summary: summary ? plainText(summary) : undefined, error: error ?? undefined }
        return [known({ type: 'compaction', id, status: compactionStatuses[status] ?? 'failed', ...texts })]
      }
      case 'compaction_summary_chunk': {
        const summary = (this.#summaries.get(update.compactionId) ?? '') + plainText([update.content])
        this.#summaries.set(update.compactionId, summary)
        return [{ type: 'compaction', id: update.compactionId, summary }]
      }
      default:
        return []
    }
  }

  #chunk(kind: 'message' | 'thought', { messageId, content }: acp.ContentChunk): ChatStreamEvent[] {
    const text = plainText([content])
    if (!text) return []
    const message = this.#continued(kind, messageId)
    message.text += text
    return [{ type: `${kind}_delta`, id: message.id, text }]
  }

  #subagent(owner: string, { sessionId, title, state }: acp.SubagentUpdate): HistoryItem[] {
    const subagent = this.#subagents.get(sessionId) ?? {
      sessionId,
      owner,
      top: this.#subagents.get(owner)?.top ?? owner,
    }
    this.#subagents.set(sessionId, subagent)
    subagent.title = title ?? subagent.title
    if (!subagent.callId || !state || state.state === 'unknown') return []
    const reason = 'stopReason' in state ? state.stopReason : undefined
    const ended = reason === 'error' ? 'failed' : reason === 'cancelled' ? 'cancelled' : 'completed'
    return this.#tell(subagent, { status: state.state === 'idle' ? ended : 'running' })
  }

  /** Both ends of a message between agents are told of it. The owner's copy is the one that counts. */
  #delegation(sessionId: string, message: acp.SessionMessage): HistoryItem[] {
    const text = message.content ? plainText(message.content) : undefined
    const recipient = this.#subagents.get(message.recipientSessionId ?? '')
    if (recipient?.owner === sessionId && !recipient.callId) {
      return this.#announce(recipient, this.#agent.subagentCallId?.(message.messageId) ?? message.messageId, text)
    }
    const sender = this.#subagents.get(message.senderSessionId ?? '')
    return sender?.owner === sessionId && text ? this.#tell(sender, { output: text }) : []
  }

  #announce(subagent: Subagent, callId: string, prose?: string): HistoryItem[] {
    subagent.callId = callId
    const childSessionId = this.#agent.childSessionId?.(subagent.top, subagent.sessionId)
    return this.#tell(subagent, { status: 'running', prose, childSessionId, startedAt: this.#now() })
  }

  #tell({ callId, owner, title }: Subagent, news: Omit<ToolCall, 'id'>): HistoryItem[] {
    return callId ? this.place([this.calls.note({ id: callId, kind: 'subagent', title, ...news })], owner) : []
  }
}

function toPlan(entries: acp.PlanEntry[]): ChatStreamEvent {
  return { type: 'plan', entries: entries.map(({ content, status }) => ({ content, status })) }
}
