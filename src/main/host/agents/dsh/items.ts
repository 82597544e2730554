/**
 * What each row of a dsh log shows.
 *
 * The transcript is chronological: rows that only replace what the model sees (checkpoints, pruned results, new system
 * prompts) are left out. Messages and calls carry dsh's own ids, which its ACP updates use too.
 */
import type { ChatStreamEvent, HistoryItem, StopReason, TokenCounts, ToolCall } from '../../../../shared/items'
import type { Sentence } from '../../../../shared/problem'
import { known } from '../../../../shared/rows'
import { eventItem, notice, planEntry, skippedRow, unknownRow } from '../logs/items'
import {
  type Earlier,
  findCall,
  findObjection,
  findParentCall,
  findQuestion,
  findUndelivered,
  wasRejected,
} from './causes'
import { Prompt } from '../logs/prompt'
import { imagesIn, isPrompt, promptBlocks, textIn } from './content'
import { number, fields, records, string, type Fields } from '../logs/json'
import { maxFrameBytes } from './frames'
import type { LogRow, RowFault } from './log'
import { describePatchResult } from './patch-result'
import { describeLogged, describeResult } from './tools'

/** ProcessTrees of rows that dsh keeps for itself, apart from those mapped below. */
const bookkeeping =
  /^(session|session-log-\w+|step|agent|agent-preset|system|developer|request|llm|permission|sandbox|approval|compaction|subagent|subagent-name|web|hook|feedback|goal|model|schedule|team|tool|tool-workflow|job|deliverables|workspace)(\/|$)/

export function itemsOf(row: LogRow, earlier: Earlier): HistoryItem[] {
  if (row.fault) return [eventItem(faultNotice(row.id, row.fault))]
  if (fields(row.raw.surfaceOp).op === 'replace') return []
  if (row.type === 'user/message' && isPrompt(row.data)) return promptItems(row.data, row.at, row.id)
  const prompts = row.type === 'turn/end' ? findUndelivered(earlier) : []
  return [
    ...prompts.flatMap(({ message, at }) => promptItems(message, at, row.id)),
    ...eventsOf(row, earlier).map((event) => eventItem(event, row.at)),
  ]
}

function promptItems(message: Fields, at: number | undefined, fallbackId: string): HistoryItem[] {
  const prompt = new Prompt()
  for (const block of promptBlocks(message.content)) {
    if (block.type === 'text') prompt.addText(block.text)
    else prompt.blocks.push(block)
  }
  const id = string(message.id) ?? fallbackId
  return prompt.blocks.length > 0 ? prompt.items(id, at) : [{ type: 'user', id, at, blocks: [] }]
}

function eventsOf({ type, id, at, data, raw }: LogRow, earlier: Earlier): ChatStreamEvent[] {
  const note = (key: Sentence['key'], values?: Sentence['values'], text?: string): ChatStreamEvent[] => [
    { type: 'notice', id, level: 'info', sentence: known({ key, values }), text },
  ]
  const compactionId = string(data.compactionId) ?? id
  switch (type) {
    case 'user/message': {
      const producer = string(fields(data.source).kind) ?? ''
      return [{ type: 'injected', id: string(data.id) ?? id, producer, text: textIn(data.content) }]
    }
    case 'assistant/message':
      return [...replyEvents(fields(data.message), id), ...usageEvents(data.usage)]
    case 'assistant/attempt': {
      const finish = records(data.stream).findLast((entry) => fields(entry.chunk).type === 'finish')
      const text = string(fields(fields(fields(finish?.chunk).reason).failure).message)
      return text ? [{ type: 'notice', id, level: 'warning', sentence: { key: 'dsh.attemptFailed' }, text }] : []
    }
    case 'llm/retry': {
      const [retry = 1, limit] = [number(data.retry), number(data.maxRetries)]
      return limit === undefined ? note('dsh.retrying', { retry }) : note('dsh.retryingOf', { retry, limit })
    }
    case 'tool/call':
      return callEvent(data.callId, { name: string(data.name), status: 'running', startedAt: at })
    case 'tool/result': {
      const message = fields(data.message)
      const callId = string(message.toolCallId) ?? string(fields(message.source).callId) ?? id
      const result = describeResult(data, () => findCall(earlier, callId))
      const patched = describePatchResult(data, () => findCall(earlier, callId))
      if (patched)
        return patched.flatMap((part, index) =>
          callEvent(index === 0 ? callId : `${callId}:applied`, { ...result, ...part, endedAt: at }),
        )
      const status = message.isError === true && wasRejected(earlier, callId) ? 'rejected' : result.status
      return callEvent(callId, { ...result, status, endedAt: at })
    }
    case 'approval/asked':
      return callEvent(data.callId, { approval: 'asked' })
    case 'approval/decided': {
      const approval = data.outcome === 'allowed-once' ? 'allowed' : 'rejected'
      return callEvent(findQuestion(earlier, data.id)?.callId, { approval })
    }
    case 'subagent/catalog': {
      const childSessionId = string(data.childId)
      if (data.mode === 'external' || !childSessionId) return []
      const callId = findParentCall(earlier, data.label)
      // A workflow starts many children from one call, so each gets a row of its own.
      const ownRow = { name: 'subagent', kind: 'subagent', title: string(data.label), status: 'completed' } as const
      return callEvent(callId ?? id, callId ? { childSessionId } : { ...ownRow, childSessionId })
    }
    case 'turn/start':
      return [{ type: 'plan', entries: [] }]
    case 'todo/write':
      return [
        { type: 'plan', entries: records(data.todos).map((todo) => planEntry(string(todo.content), todo.status)) },
      ]
    case 'turn/end':
      return [turnResult(id, fields(data.reason), earlier)]
    case 'plan/mode':
      return note(data.active === true ? 'dsh.planModeOn' : 'dsh.planModeOff')
    case 'command/run':
      return note('dsh.command', undefined, `/${string(data.name) ?? ''}${string(data.args) ?? ''}`)
    case 'command/done': {
      const text = string(data.text)
      return text ? [{ type: 'notice', id, level: data.kind === 'success' ? 'info' : 'warning', text }] : []
    }
    case 'compaction/start':
      return [{ type: 'compaction', id: compactionId, status: 'running' }]
    case 'compaction/summary': {
      const tokens = number(data.shadowedTokenCount)
      return [{ type: 'compaction', id: compactionId, summary: textIn(data.summary), tokens }]
    }
    case 'compaction/end': {
      const error = string(data.error)
      return [{ type: 'compaction', id: compactionId, status: error === undefined ? 'completed' : 'failed', error }]
    }
    case 'image/offload': {
      const count = records(data.targets).flatMap((target) => target.imageIndexes).length
      return note('dsh.imagesOffloaded', { count })
    }
    case 'request/context':
      return [{ type: 'usage', contextSize: number(data.contextWindow) }]
    case 'session/end-seed':
      return data.inherited === true ? note('dsh.inherited') : []
    case 'working-directory/change':
      return note('dsh.folderChanged', undefined, string(data.cwd))
    default:
      return raw.ignorable === true || bookkeeping.test(type) ? [] : [unknownRow(type)]
  }
}

function faultNotice(id: string, fault: RowFault): ChatStreamEvent {
  if (fault === 'damaged' || fault === 'tooLong') return skippedRow(id, fault)
  return notice(`skipped:${id}`, 'warning', { key: `dsh.${fault}`, values: { megabytes: maxFrameBytes / 2 ** 20 } })
}

function callEvent(id: unknown, details: Omit<ToolCall, 'id'>): ChatStreamEvent[] {
  return typeof id === 'string' ? [{ type: 'tool_call', id, ...details }] : []
}

function replyEvents(message: Fields, fallbackId: string): ChatStreamEvent[] {
  const id = string(message.id) ?? fallbackId
  const [thought, text] = [textIn(message.content, 'reasoning'), textIn(message.content)]
  const images = imagesIn(message.content)
  return [
    ...(thought ? [{ type: 'thought' as const, id, text: thought }] : []),
    ...(text ? [{ type: 'message' as const, id, text }] : []),
    ...(images.length > 0 ? callEvent(id, { name: 'image', kind: 'other', status: 'completed', images }) : []),
    // Described here, because a call that never started has no row of its own.
    ...records(message.content).flatMap((block) =>
      block.type === 'tool-call' ? callEvent(block.id, { ...describeLogged(block), status: 'pending' }) : [],
    ),
  ]
}

export function tokensOf(usage: Fields): Required<TokenCounts> {
  const count = (key: string) => number(usage[key]) ?? 0
  return {
    input: count('inputTokens'),
    output: count('outputTokens'),
    cacheRead: count('cacheReadTokens'),
    cacheWrite: count('cacheWriteTokens'),
  }
}

function usageEvents(usage: unknown): ChatStreamEvent[] {
  if (usage === undefined) return []
  const tokens = tokensOf(fields(usage))
  return [{ type: 'usage', tokens, contextUsed: tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output }]
}

function turnResult(id: string, reason: Fields, earlier: Earlier): ChatStreamEvent {
  const result = (stopReason: StopReason, key?: Sentence['key'], detail?: string): ChatStreamEvent => ({
    type: 'turn_result',
    id,
    stopReason,
    problem: key && known({ key, detail }),
  })
  switch (reason.kind) {
    case 'completed':
    case 'max-tokens':
    case 'interrupted':
    case 'forked':
      return result(reason.kind)
    case 'aborted': {
      const cause = fields(reason.reason)
      if (cause.kind === 'user' || cause.kind === 'legacy') return result('cancelled')
      if (cause.kind === 'hook') return result('interrupted', 'dsh.stoppedByHook', string(cause.reason))
      return result('interrupted', cause.kind === 'parent' ? 'dsh.stoppedByParent' : 'dsh.stoppedByClosing')
    }
    case 'blocked':
      return result('blocked', 'dsh.promptBlocked', findObjection(earlier))
    case 'error':
      return result('failed', 'dsh.turnFailed', string(fields(reason.error).message))
    default:
      return result('interrupted', 'dsh.stoppedByPlugin', string(reason.kind))
  }
}
