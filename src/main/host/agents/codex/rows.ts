/**
 * One row of a Codex log, as items. The conversation is logged twice: as events for the user, and as the model saw it.
 * Events win, and the model's rows add injected context. The oldest logs have the model's rows alone, with no wrapper.
 * The model's tool calls take several rows each, and are read in `calls.ts`.
 */
import { crc32 } from 'node:zlib'
import type { ChatStreamEvent, HistoryItem, TokenCounts } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, unknownRow } from '../logs/items'
import { type Fields, fields, number, parseFields, records, string, strings, time } from '../logs/json'
import type { Prompt } from '../logs/prompt'
import { textOf } from './content'
import { injectedIn, producerOf, promptOf, relayedIn } from './prompts'
import { type CallFields, changeCall, commandCall } from './tools'
import { callOf, turnItems } from './turn-items'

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
  /^(task_started|turn_started|thread_.*|context_compacted|agent_reasoning_raw_content|e(nter|xit)ed_review_mode|undo_completed|guardian_.*|dynamic_tool_call_.*|view_image_tool_call|sub_agent_activity|.*_(begin|end))$/
const unwrapped = /^(message|reasoning|\w+_call(_output)?)$/
const shellCommand =
  /^<user_shell_command>\n<command>\n([^]*?)\n<\/command>\n<result>\nExit code: (-?\d+)\nDuration: .*\nOutput:\n/

/** What the row holds of the conversation as the model saw it. Empty for any other row. */
export function modelItemOf(row: Fields | undefined): Fields {
  if (row?.type === 'response_item') return fields(row.payload)
  return row && unwrapped.test(string(row.type) ?? '') ? row : {}
}

/** Empty for a row that is no event. */
export function eventOf(row: Fields | undefined): Fields {
  return row?.type === 'event_msg' ? fields(row.payload) : {}
}

export function rowItems(row: Fields, around: Surroundings): HistoryItem[] {
  const payload = fields(row.payload)
  const id = `row-${number(row.ordinal) ?? around.offset}`
  const at = time(row.timestamp)
  const items = (events: ChatStreamEvent[]): HistoryItem[] => events.map((event) => eventItem(event, at))
  switch (row.type) {
    case 'event_msg': {
      if (payload.type === 'item_completed') {
        const item = fields(payload.item)
        const times = { startedAt: number(payload.started_at_ms), endedAt: number(payload.completed_at_ms) || at }
        return turnItems(item, string(item.id) ?? id, times, around.image)
      }
      // Some versions log their own context as a prompt too, with another kind.
      if (payload.type === 'user_message') {
        return (payload.kind ?? 'plain') === 'plain' ? legacyPrompt(payload, around.image).items(id, at) : []
      }
      const call = finishedCall(payload, around.image)
      if (!call) return items(eventsOf(payload, id))
      return items([{ type: 'tool_call', id: string(payload.call_id ?? payload.event_id) ?? id, ...call }])
    }
    case 'response_item':
      return modelItems(payload, id, at, around)
    case 'message':
      if (row.role === 'assistant') return items(said('message', id, textOf(row.content, '')))
      if (row.role !== 'user' || producerOf(textOf(row.content))) return injectedIn(row).items(id, at)
      return promptOf(records(row.content), around.image).items(id, at)
    case 'reasoning':
      return items(said('thought', id, textOf(row.summary, '\n\n') || textOf(row.content, '\n\n')))
    case 'compacted': {
      const compaction = around.legacy ? id : around.compactionId()
      const summary = string(payload.message)?.replace(/^Another language model started[^\n]*\n/, '') || undefined
      return compaction ? items([{ type: 'compaction', id: compaction, status: 'completed', summary }]) : []
    }
    default:
      if (unwrapped.test(string(row.type) ?? '')) return modelItems(row, id, at, around)
      return bookkeeping.test(string(row.type) ?? '') || isOldBookkeeping(row) ? [] : items([unknownRow(row.type)])
  }
}

/** The header of one of the oldest logs, or a row of its state. */
function isOldBookkeeping({ type, id, record_type }: Fields): boolean {
  return type === undefined && (id ?? record_type) !== undefined
}

function modelItems(item: Fields, id: string, at: number | undefined, { legacy, image }: Surroundings): HistoryItem[] {
  const relayed = item.call_id === undefined && relayedIn(string(item.output) ?? '')
  if (relayed) return promptOf([{ text: relayed }], image).items(id, at)
  const call = legacy ? callWithoutEvent(item) : undefined
  if (call) return [eventItem({ type: 'tool_call', id: string(item.id) ?? id, ...call }, at)]
  return item.type === 'message' || item.type === 'agent_message' ? injectedIn(item).items(id, at) : []
}

/** A search that the provider ran, or a command that the user ran. */
function callWithoutEvent({ type, role, action, content }: Fields): CallFields | undefined {
  if (type === 'web_search_call') {
    const { query, url } = fields(action)
    return { name: 'web_search', kind: 'fetch', status: 'completed', title: string(query ?? url) }
  }
  const text = role === 'user' ? textOf(content) : ''
  const [head, command, code] = shellCommand.exec(text) ?? []
  if (head === undefined) return undefined
  const output = text.slice(head.length, text.lastIndexOf('\n</result>'))
  return { kind: 'execute', command, status: code === '0' ? 'completed' : 'failed', exitCode: Number(code), output }
}

/** The events in which a legacy log tells how a call ended. Which of them it has depends on the version. */
function finishedCall(event: Fields, image: ImageLocator): CallFields | undefined {
  // A script's calls have ids of their own. Its commands are read from the script, and other searches from the model's row.
  const inScript = string(event.call_id)?.startsWith('exec-')
  switch (event.type) {
    case 'patch_apply_end':
      return changeCall(event)
    case 'exec_command_end':
      return inScript || event.source === 'user_shell' ? undefined : commandCall(event)
    case 'web_search_end':
      return inScript ? callOf({ ...event, type: 'WebSearch' }, image) : undefined
    case 'mcp_tool_call_end': {
      const { Ok: result, Err: error } = fields(event.result)
      const status = error !== undefined || fields(result).isError === true ? 'failed' : 'completed'
      return callOf({ ...fields(event.invocation), type: 'McpToolCall', status, result, error }, image)
    }
    case 'collab_agent_spawn_end':
      return { kind: 'subagent', childSessionId: string(event.new_thread_id) }
    case 'sub_agent_activity':
      return event.kind === 'started' ? { kind: 'subagent', childSessionId: string(event.agent_thread_id) } : undefined
    default:
      return undefined
  }
}

function said(type: 'message' | 'thought', id: string, text: string | undefined): ChatStreamEvent[] {
  return text ? [{ type, id, text }] : []
}

function eventsOf(event: Fields, id: string): ChatStreamEvent[] {
  const turnId = string(event.turn_id) ?? id
  switch (event.type) {
    case 'agent_message':
      return said('message', id, string(event.message))
    case 'agent_reasoning':
      return said('thought', id, string(event.text))
    case 'thread_goal_updated': {
      // The goal is logged again with every change of its progress.
      const text = string(fields(event.goal).objective)
      return text
        ? [{ type: 'notice', id: `goal:${crc32(text)}`, level: 'info', sentence: { key: 'codex.goal' }, text }]
        : []
    }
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
  return [{ type: 'usage', contextUsed, contextSize: number(info.model_context_window), tokens: tokensOf(last) }]
}

/** Codex counts cached tokens as part of the input. */
export function tokensOf(usage: Fields): Required<TokenCounts> {
  const cacheRead = number(usage.cached_input_tokens) ?? 0
  const cacheWrite = number(usage.cache_write_input_tokens) ?? 0
  const input = Math.max(0, (number(usage.input_tokens) ?? 0) - cacheRead - cacheWrite)
  return { input, output: number(usage.output_tokens) ?? 0, cacheRead, cacheWrite }
}

function legacyPrompt(event: Fields, image: ImageLocator): Prompt {
  const images = strings(event.images).map((url) => ({ image_url: url }))
  const files = strings(event.local_images).map((path) => ({ path }))
  return promptOf([{ text: event.message }, ...images, ...files], image)
}
