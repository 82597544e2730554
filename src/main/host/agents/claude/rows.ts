/** One row of a Claude Code log, as items. Ids are those of the adapter: a reply's, a tool call's, else the row's. */
import { stripVTControlCharacters } from 'node:util'
import type { ChatStreamEvent, HistoryItem, TokenCounts } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, planEntry, unknownRow } from '../logs/items'
import { type Fields, fields, number, records, string, time } from '../logs/json'
import type { Line } from '../logs/lines'
import { isFiller } from './kinds'
import type { Subagents } from './subagents'
import { describeTool, toolResult } from './tools'
import { userItems } from './user-row'

/** What mapping a row needs from outside it. */
export interface Surroundings {
  line: Line
  image: ImageLocator
  /** The blocks of this reply in earlier rows, oldest first. */
  earlierBlocks(): Fields[]
  /** The id of the boundary that `/compact` wrote just before this row. */
  compactedBy(): string | undefined
  subagents: Subagents
}

/** Types of row that say nothing of the conversation. */
const bookkeepingTypes = `
  api-.* agent-.* artifact-.* attribution-.* bridge-.* data-flow-.* file-history-.* marble-.* session-.* worktree-.*
  .*-latch .*-link .*-mode .*-ref .*-state .*-title
  content-replacement continued-in curious-sprout derived-from ended-by-model history-suppression host-row
  hybrid-organization last-prompt mode progress queue-operation relocated speculation-accept summary tag tools-used`
const bookkeeping = new RegExp(`^(${bookkeepingTypes.trim().replaceAll(/\s+/g, '|')})$`)

export function rowItems(row: Fields, around: Surroundings): HistoryItem[] {
  const id = string(row.uuid) ?? String(around.line.start)
  const at = time(row.timestamp)
  const items = (events: ChatStreamEvent[]): HistoryItem[] => events.map((event) => eventItem(event, at))
  switch (row.type) {
    case 'assistant':
      return items(replyEvents(id, row, at, around))
    case 'user': {
      const { content } = fields(row.message)
      if (row.isCompactSummary === true) {
        return items([{ type: 'compaction', id: string(row.parentUuid) ?? id, summary: summaryOf(content) }])
      }
      const results = records(content).flatMap((block) =>
        block.type === 'tool_result' ? resultEvents(block, row, at, around) : [],
      )
      const isCompact = string(content)?.includes('<command-name>/compact</command-name>')
      const promptId = (isCompact && around.compactedBy()) || id
      return [...items(results), ...userItems(promptId, content, row, at, around.image)]
    }
    case 'attachment': {
      const attachment = fields(row.attachment)
      if (attachment.type !== 'queued_command') return items(attachmentEvents(id, attachment, row))
      return userItems(string(attachment.source_uuid) ?? id, attachment.prompt, attachment, at, around.image)
    }
    case 'system':
      if (row.subtype === 'local_command') return userItems(id, row.content, {}, at, around.image)
      // The command is logged after its boundary, so its place is kept for it.
      return [
        ...userItems(id, isTypedCompaction(row) ? '/compact' : [], {}, at, around.image),
        ...items(systemEvents(id, row)),
      ]
    default:
      return bookkeeping.test(string(row.type) ?? '') ? [] : items([unknownRow(row.type)])
  }
}

/** Summarising part of a conversation from the rewind menu is manual too, but has no command. */
export function isTypedCompaction({ subtype, compactMetadata }: Fields): boolean {
  const { trigger, messagesSummarized } = fields(compactMetadata)
  return subtype === 'compact_boundary' && trigger === 'manual' && messagesSummarized === undefined
}

function blocksOf(content: unknown): Fields[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : records(content)
}

function joined(blocks: Fields[], type: 'text' | 'thinking'): string {
  return blocks.map((block) => (block.type === type ? (string(block[type]) ?? '') : '')).join('')
}

function replyEvents(rowId: string, row: Fields, at: number | undefined, around: Surroundings): ChatStreamEvent[] {
  const message = fields(row.message)
  const id = string(message.id) ?? rowId
  const blocks = blocksOf(message.content)
  if (row.isApiErrorMessage === true) {
    return [
      { type: 'message', id, text: joined(blocks, 'text') },
      { type: 'turn_result', id: rowId, stopReason: 'failed' },
    ]
  }
  if (isFiller(row)) return []
  const events = blocks.flatMap((block): ChatStreamEvent[] => {
    const { type } = block
    if (type === 'text' || type === 'thinking') {
      if (!string(block[type]) || block !== blocks.find((other) => other.type === type && other[type])) return []
      // A reply's blocks of one type share its id, live as well, so each row gives their whole text so far.
      const text = joined([...around.earlierBlocks(), ...blocks], type)
      return [{ type: type === 'text' ? 'message' : 'thought', id, text }]
    }
    if (typeof block.tool_use_id === 'string') return resultEvents(block, {}, at, around)
    if (typeof block.id !== 'string' || !('input' in block)) return []
    const earlier = () => [...around.earlierBlocks(), ...blocks.slice(0, blocks.indexOf(block))]
    return callEvents(block.id, block, at, () => around.subagents.startedBy(block, around.line, earlier))
  })
  if (message.stop_reason === 'refusal') events.push({ type: 'turn_result', id, stopReason: 'refused' })
  return [...events, ...usageEvents(row)]
}

function callEvents(
  id: string,
  block: Fields,
  at: number | undefined,
  child: () => string | undefined,
): ChatStreamEvent[] {
  const input = fields(block.input)
  const call = describeTool(string(block.name), input)
  const childSessionId = call.kind === 'subagent' ? child() : undefined
  const event: ChatStreamEvent = { type: 'tool_call', id, ...call, status: 'running', startedAt: at, childSessionId }
  if (block.name !== 'TodoWrite') return [event]
  const entries = records(input.todos).map((todo) => planEntry(string(todo.content), todo.status))
  return [event, { type: 'plan', entries }]
}

function resultEvents(block: Fields, row: Fields, at: number | undefined, around: Surroundings): ChatStreamEvent[] {
  const id = string(block.tool_use_id)
  if (id === undefined) return []
  const { agentId, runId } = fields(row.toolUseResult)
  const childSessionId = typeof agentId === 'string' ? around.subagents.sessionIdOf(agentId) : undefined
  const started = typeof runId === 'string' ? around.subagents.ofWorkflow(runId) : []
  const calls = [{ id, ...toolResult(block, row, around.image), endedAt: at, childSessionId }, ...started]
  return calls.map((call) => ({ type: 'tool_call', ...call }))
}

/** The size of the model call that a reply's row is from. */
export function tokensOf(row: Fields): Required<TokenCounts> {
  const usage = fields(fields(row.message).usage)
  return {
    input: number(usage.input_tokens) ?? 0,
    output: number(usage.output_tokens) ?? 0,
    cacheRead: number(usage.cache_read_input_tokens) ?? 0,
    cacheWrite: number(usage.cache_creation_input_tokens) ?? 0,
  }
}

function usageEvents(row: Fields): ChatStreamEvent[] {
  const tokens = tokensOf(row)
  const contextUsed = tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite
  return contextUsed > 0 ? [{ type: 'usage', contextUsed, tokens }] : []
}

function attachmentEvents(id: string, attachment: Fields, row: Fields): ChatStreamEvent[] {
  const parts = records(attachment.type === 'instructions' ? attachment.files : row.rendered)
  const text = parts.map((part) => joined(blocksOf(part.content), 'text')).join('\n\n')
  return text.trim() ? [{ type: 'injected', id, producer: string(attachment.type) ?? 'attachment', text }] : []
}

function systemEvents(id: string, row: Fields): ChatStreamEvent[] {
  if (row.subtype === 'compact_boundary') {
    return [{ type: 'compaction', id, status: 'completed', tokens: number(fields(row.compactMetadata).preTokens) }]
  }
  const text = stripVTControlCharacters(string(row.content) ?? '')
  if (!text || row.isMeta === true) return []
  return [{ type: 'notice', id, level: row.level === 'warning' || row.level === 'error' ? 'warning' : 'info', text }]
}

/** The summary without the instructions that frame it for the model. */
function summaryOf(content: unknown): string {
  const text = joined(blocksOf(content), 'text')
  const heading = /^Summary:[ \t]*\r?\n/m.exec(text)
  const preamble = /^This session is being continued[^\n]*\n(\s*<system-reminder>.*?<\/system-reminder>)?/s.exec(text)
  const body = text.slice(heading ? heading.index + heading[0].length : preamble?.[0].length)
  const trailer = /\n(If you need specific details from before|(Please c|C)ontinue the conversation from where)/
  return body.slice(0, trailer.exec(body)?.index).trim()
}
