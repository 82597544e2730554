/** A Copilot log as a conversation. It is a straight line: a rewind cuts the file. Subagents' events are among the others. */
import type { ChatStreamEvent, HistoryItem, ImageBlock, ToolCall } from '../../../../shared/items'
import { openBytes } from '../logs/bytes'
import { createHistory, type ImageLocator, skippedLine, type Thread } from '../logs/history'
import { eventItem, planEntry, unknownRow } from '../logs/items'
import { type Fields, fields, number, records, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { dataOf, isOfSubagent, tokensOf, typeOf } from './events'
import { promptItems } from './prompts'
import { describeCall, toolResult } from './tools'

interface Around {
  id: string
  at?: number
  lines: Lines
  line: Line
  image: ImageLocator
}

/** Copilot has over a hundred kinds of event, and adds more to these families with every release. */
const bookkeeping =
  /^(session|assistant|model|tool|tool_search|permission|subagent|skill|hook|system|mcp|external_tool|human_response|workflow)\./
/** Its other remarks are about starting up, signing in and servers. */
const shownInfo = /^(fork|rewind|model|context_window)$/
/** How many lines before its end a step's calls can be. */
const stepLines = 500

const readers: Record<string, (data: Fields, around: Around) => ChatStreamEvent[]> = {
  'assistant.message': replyEvents,
  'assistant.reasoning': ({ content }, { id }) => textEvent('thought', id, content),
  'tool.execution_start': (data, { at }) =>
    callEvent(data, { ...describeCall(data), status: 'running', startedAt: at }),
  'tool.user_requested': (data, { at }) => callEvent(data, { ...describeCall(data), status: 'running', startedAt: at }),
  'tool.execution_complete'(data, around) {
    const images = records(fields(data.result).binaryResultsForLlm).flatMap((part) => imageOf(part, around) ?? [])
    return callEvent(data, { ...toolResult(data), endedAt: around.at, ...(images.length > 0 && { images }) })
  },
  'permission.requested': (data) => callEvent(fields(data.permissionRequest), { approval: 'asked', status: 'pending' }),
  'permission.completed'(data, { at }) {
    const kind = string(fields(data.result).kind) ?? ''
    if (kind.startsWith('approved')) return callEvent(data, { approval: 'allowed', status: 'running', startedAt: at })
    return callEvent(
      data,
      kind === 'cancelled' ? { status: 'cancelled' } : { approval: 'rejected', status: 'rejected' },
    )
  },
  'session.usage_record'({ usage }) {
    const tokens = tokensOf(fields(usage))
    return [{ type: 'usage', tokens, contextUsed: tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output }]
  },
  'session.compaction_complete': ({ success, summaryContent, preCompactionTokens, error }, { id }) => [
    success === false
      ? { type: 'compaction', id, status: 'failed', error: string(error) }
      : {
          type: 'compaction',
          id,
          status: 'completed',
          summary: string(summaryContent),
          tokens: number(preCompactionTokens),
        },
  ],
  'session.context_cleared': (_, { id }) => [{ type: 'compaction', id, status: 'completed' }],
  'session.error': ({ message }, { id }) => [
    {
      type: 'turn_result',
      id,
      stopReason: 'failed',
      problem: { key: 'logs.turnFailed', values: { cause: string(message) ?? '' } },
    },
  ],
  'session.warning': ({ message }, { id }) => [{ type: 'notice', id, level: 'warning', text: string(message) }],
  'session.info': ({ infoType, message }, { id }) =>
    shownInfo.test(string(infoType) ?? '') ? [{ type: 'notice', id, level: 'info', text: string(message) }] : [],
  'system.notification': ({ content, kind }, { id }) => injected(id, string(fields(kind).type) ?? 'system', content),
  'skill.invoked': ({ content }, { id }) => injected(id, 'skill', content),
  abort: (_, around) => [...unfinishedCalls(around), { type: 'turn_result', id: around.id, stopReason: 'cancelled' }],
}

export const copilotHistory = createHistory(({ path }) => ({ bytes: openBytes(path), thread: threadOf }))

export function threadOf(lines: Lines): Thread {
  const parents = new Map<unknown, string | undefined>()

  /** Not every event of a subagent names its call. */
  function parentOf({ row = {}, start }: Line): string | undefined {
    const { agentId, data } = row
    const named = string(fields(data).parentToolCallId)
    if (named !== undefined || agentId === undefined) return named
    if (!parents.has(agentId)) {
      const started = lines.containing('"subagent.started"', start).find((line) => line.row?.agentId === agentId)
      parents.set(agentId, string(dataOf(started).toolCallId))
    }
    return parents.get(agentId)
  }

  function ownItems(type: string, line: Line, image: ImageLocator): HistoryItem[] {
    const { row = {} } = line
    const [id, at, data] = [string(row.id) ?? String(line.start), time(row.timestamp), fields(row.data)]
    const around = { id, at, lines, line, image }
    // A subagent's prompt is in its call.
    if (type === 'user.message')
      return isOfSubagent(row) ? [] : promptItems(id, data, at, (file) => imageOf(file, around))
    const items = (readers[type]?.(data, around) ?? []).map((event) => eventItem(event, at))
    const typed = type === 'tool.user_requested' && string(fields(data.arguments).command)
    return typed ? [{ type: 'user', id, blocks: [{ type: 'text', text: `!${typed}` }], at }, ...items] : items
  }

  return {
    shows: (line) => !typeOf(line)?.startsWith('model.'),
    stateAt: () => 0,
    continues: () => true,
    itemsOf(line, image) {
      const type = typeOf(line)
      const isRead = type === 'user.message' || Object.hasOwn(readers, type ?? '')
      if (type !== undefined && !isRead && bookkeeping.test(type)) return []
      if (!line.row) return skippedLine(line)
      if (type === undefined || !isRead) return [eventItem(unknownRow(type))]
      const items = ownItems(type, line, image)
      const parent = items.length > 0 ? parentOf(line) : undefined
      return parent === undefined ? items : items.map((item) => ({ ...item, parent }))
    },
  }
}

function replyEvents(data: Fields, { id: rowId }: Around): ChatStreamEvent[] {
  const id = string(data.messageId) ?? rowId
  const requests = records(data.toolRequests)
  const todos = requests.findLast(({ name }) => name === 'update_todo')
  const steps = string(fields(todos?.arguments).todos)?.matchAll(/^\s*[-*] \[([ xX])\] (.+)/gm)
  const entries = steps?.map(([, mark, step]) => planEntry(step, mark === ' ' ? 'pending' : 'completed')).toArray()
  return [
    ...textEvent('thought', id, data.reasoningText),
    ...textEvent('message', id, data.content),
    ...requests.flatMap((request) => callEvent(request, { ...describeCall(request), status: 'pending' })),
    ...(entries ? [{ type: 'plan', entries } as const] : []),
  ]
}

/** Nothing else is logged of a call that was stopped. */
function unfinishedCalls({ lines, line, at }: Around): ChatStreamEvent[] {
  const ended = new Set<unknown>()
  const events: ChatStreamEvent[] = []
  for (const earlier of lines.backwards(line.start).take(stepLines)) {
    const type = typeOf(earlier)
    if (type === 'abort' || (type === 'user.message' && !isOfSubagent(earlier.row))) break
    if (type !== 'tool.execution_complete' && type !== 'permission.completed' && type !== 'assistant.message') continue
    const data = dataOf(earlier)
    if (!string(fields(data.result).kind)?.startsWith('approved')) ended.add(data.toolCallId)
    const open = records(data.toolRequests).filter(({ toolCallId }) => !ended.has(toolCallId))
    events.push(...open.flatMap((request) => callEvent(request, { status: 'cancelled', endedAt: at })))
    if (type === 'assistant.message' && !isOfSubagent(earlier.row)) break
  }
  return events
}

/** Newer versions log an image once, before its first use. */
function imageOf(part: Fields, { lines, line, image }: Around): ImageBlock | undefined {
  const { assetId, mimeType } = part
  if (!string(mimeType)?.startsWith('image/')) return undefined
  const isAsset = (earlier: Line) => typeOf(earlier) === 'session.binary_asset'
  const asset = typeof assetId === 'string' && assetId ? lines.containing(assetId, line.start).find(isAsset) : undefined
  return image(string(mimeType), string(part.data ?? dataOf(asset).data))
}

function callEvent({ toolCallId: id }: Fields, call: Omit<ToolCall, 'id'>): ChatStreamEvent[] {
  return typeof id === 'string' ? [{ type: 'tool_call', id, ...call }] : []
}

function textEvent(type: 'message' | 'thought', id: string, text: unknown): ChatStreamEvent[] {
  return typeof text === 'string' && text.trim() ? [{ type, id, text }] : []
}

function injected(id: string, producer: string, text: unknown): ChatStreamEvent[] {
  return typeof text === 'string' && text.trim() ? [{ type: 'injected', id, producer, text }] : []
}
