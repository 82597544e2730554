/**
 * One row of a Codex log, as items. The conversation is logged twice: as events for the user, and as the model saw it.
 * Events win. The model's rows add injected context and plans, and in a legacy log the tool calls too.
 */
import type { ChatStreamEvent, HistoryItem } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, notice, unknownRow } from '../logs/items'
import { type Fields, fields, number, parseFields, records, string, strings, time } from '../logs/json'
import { Prompt } from '../logs/prompt'
import { changeCall, planOf, rawCall, rawResult } from './tools'
import { imagesOf, promptOf, textOf, turnItems } from './turn-items'

export interface Surroundings {
  legacy: boolean
  /** Stands in for a missing id. */
  offset: number
  image: ImageLocator
  /** The id of the compaction item that follows this row. */
  compactionId(): string | undefined
}

const bookkeeping =
  /^(session_meta|turn_context|world_state|token_usage_record|inter_agent_communication.*|retained_context|security_risk_score|realtime_.*)$/
/** Events that repeat what another row says, or that say nothing of the conversation. */
const quietEvents =
  /^(task_started|turn_started|thread_.*|context_compacted|agent_reasoning_raw_content|e(nter|xit)ed_review_mode|undo_completed|guardian_.*|dynamic_tool_call_.*|view_image_tool_call|.*_(begin|end))$/
/** How older logs, which do not label them, start the texts that Codex adds on the user's side. */
const injectedStart =
  /^\s*(?:<(environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command)>|# (AGENTS\.md) instructions)/

export function rowItems(row: Fields, around: Surroundings): HistoryItem[] {
  const payload = fields(row.payload)
  const id = `row-${number(row.ordinal) ?? around.offset}`
  const at = time(row.timestamp)
  const items = (events: ChatStreamEvent[]): HistoryItem[] => events.map((event) => eventItem(event, at))
  switch (row.type) {
    case 'event_msg':
      if (payload.type === 'item_completed') {
        const item = fields(payload.item)
        const times = { startedAt: number(payload.started_at_ms), endedAt: number(payload.completed_at_ms) || at }
        return turnItems(item, string(item.id) ?? id, times, around.image)
      }
      if (payload.type !== 'user_message') return items(eventsOf(payload, id))
      // Some versions log their own context as a prompt too, with another kind.
      return (payload.kind ?? 'plain') === 'plain' ? legacyPrompt(payload, around.image).items(id, at) : []
    case 'response_item':
      if (payload.type === 'message' || payload.type === 'agent_message') return injectedIn(payload).items(id, at)
      return items(callEvents(payload, id, at, around))
    case 'compacted': {
      const compaction = around.legacy ? id : around.compactionId()
      const summary = string(payload.message)?.replace(/^Another language model started[^\n]*\n/, '') || undefined
      return compaction ? items([{ type: 'compaction', id: compaction, status: 'completed', summary }]) : []
    }
    default:
      return bookkeeping.test(string(row.type) ?? '') ? [] : items([unknownRow(row.type)])
  }
}

function eventsOf(event: Fields, id: string): ChatStreamEvent[] {
  const turnId = string(event.turn_id) ?? id
  const callId = string(event.call_id ?? event.event_id) ?? id
  switch (event.type) {
    case 'agent_message':
    case 'agent_reasoning': {
      const text = string(event.message ?? event.text)
      return text ? [{ type: event.type === 'agent_message' ? 'message' : 'thought', id, text }] : []
    }
    case 'patch_apply_end':
      return [{ type: 'tool_call', id: callId, ...changeCall(event) }]
    case 'sub_agent_activity':
      if (event.kind !== 'started') return []
      return [{ type: 'tool_call', id: callId, kind: 'subagent', childSessionId: string(event.agent_thread_id) }]
    case 'token_count':
      return usageEvents(fields(event.info))
    case 'turn_aborted':
      return [
        { type: 'turn_result', id: turnId, stopReason: event.reason === 'interrupted' ? 'cancelled' : 'interrupted' },
      ]
    case 'error':
      return [failure(turnId, event)]
    case 'task_complete':
    case 'turn_complete':
      return event.error ? [failure(turnId, fields(event.error))] : []
    case 'thread_rolled_back':
      return [notice(id, 'info', { key: 'logs.rolledBack', values: { count: number(event.num_turns) ?? 0 } })]
    default:
      return quietEvents.test(string(event.type) ?? '') ? [] : [unknownRow(event.type)]
  }
}

/** The message is often the provider's whole answer, with the sentence somewhere inside. */
function failure(id: string, error: Fields): ChatStreamEvent {
  const message = string(error.message) ?? ''
  const cause = string(fields(parseFields(message)?.error).message) ?? message
  return { type: 'turn_result', id, stopReason: 'failed', problem: { key: 'logs.turnFailed', values: { cause } } }
}

function usageEvents(info: Fields): ChatStreamEvent[] {
  const last = fields(info.last_token_usage)
  const contextUsed = number(last.total_tokens)
  if (contextUsed === undefined) return []
  const cacheRead = number(last.cached_input_tokens) ?? 0
  const cacheWrite = number(last.cache_write_input_tokens) ?? 0
  const input = Math.max(0, (number(last.input_tokens) ?? 0) - cacheRead - cacheWrite)
  const tokens = { input, output: number(last.output_tokens) ?? 0, cacheRead, cacheWrite }
  return [{ type: 'usage', contextUsed, contextSize: number(info.model_context_window), tokens }]
}

function legacyPrompt(event: Fields, image: ImageLocator): Prompt {
  const images = strings(event.images).map((url) => ({ image_url: url }))
  const files = strings(event.local_images).map((path) => ({ path }))
  return promptOf([{ text: event.message }, ...images, ...files], image)
}

/** The vendor's own prompt is left out: it is the same in every session, and longer than most. */
function injectedIn(message: Fields): Prompt {
  const prompt = new Prompt()
  if (message.role === 'assistant') return prompt
  const kinds = strings(fields(message.internal_chat_message_metadata_passthrough).content_item_kinds)
  for (const [index, part] of records(message.content).entries()) {
    const text = string(part.text) ?? ''
    const [, tag, file] = injectedStart.exec(text.slice(0, 100)) ?? []
    const sender = message.role === 'user' ? (tag ?? file) : string(message.role ?? message.author)
    const kind = kinds[index] === 'unknown' ? sender : (kinds[index] ?? sender)
    if (kind && !kind.startsWith('user.') && kind !== 'model.base_instructions') prompt.inject(kind, text)
  }
  return prompt
}

function callEvents(call: Fields, rowId: string, at: number | undefined, around: Surroundings): ChatStreamEvent[] {
  const id = string(call.call_id ?? call.id) ?? rowId
  const entries = planOf(call)
  const events: ChatStreamEvent[] = entries ? [{ type: 'plan', entries }] : []
  // Only the model's call has a subagent's task.
  if (!around.legacy && call.name !== 'spawn_agent') return events
  switch (call.type) {
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call': {
      const described = call.name === 'update_plan' ? ({ name: call.name, kind: 'plan' } as const) : rawCall(call)
      return [
        { type: 'tool_call', id, ...described, status: around.legacy ? 'running' : undefined, startedAt: at },
        ...events,
      ]
    }
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const result = rawResult(textOf(call.output, ''))
      return [{ type: 'tool_call', id, ...result, images: imagesOf(call.output, around.image), endedAt: at }]
    }
    case 'web_search_call': {
      const { query, url } = fields(call.action)
      return [
        { type: 'tool_call', id, name: 'web_search', kind: 'fetch', status: 'completed', title: string(query ?? url) },
      ]
    }
    default:
      return []
  }
}
