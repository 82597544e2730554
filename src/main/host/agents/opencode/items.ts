/**
 * What one message shows. Ids are those of the adapter: a reply's text goes by its message, a thought by its part.
 *
 * A reply is one call of the model, so a turn has several. OpenCode also speaks as the user: a `compaction` part asks
 * for a summary, which the next reply gives, and a `synthetic` text is context that nobody typed.
 */
import type { ChatStreamEvent, HistoryItem, ImageBlock, StopReason } from '../../../../shared/items'
import type { Problem } from '../../../../shared/problem'
import { eventItem, planEntry, skippedRow, unknownRow } from '../logs/items'
import { type Fields, fields, number, records, string } from '../logs/json'
import { maxRowBytes } from '../logs/lines'
import { Prompt } from '../logs/prompt'
import type { Head, Part } from './tables'
import { tokensOf } from './tokens'
import { isDeclined, toolCall } from './tools'

export interface Message extends Head {
  parts: Part[]
  /** For a summary: the part that asked for it. */
  compaction?: Fields
  /** The command that the user ran with `!`, which is stored as a reply to a stock text. */
  shell?: string
}

export const ranByUser = 'The following tool was executed by the user'

const bookkeeping = new Set(['step-start', 'step-finish', 'snapshot', 'patch', 'agent'])

const stopReasons = new Map<unknown, StopReason>([
  ['MessageAbortedError', 'cancelled'],
  ['MessageOutputLengthError', 'max-tokens'],
  ['ContentFilterError', 'refused'],
])

export function itemsOf(message: Message): HistoryItem[] {
  const { id, at, info } = message
  if (info?.role === 'user') return promptItems(message)
  if (info?.role === 'assistant') return replyItems(message, info)
  return [eventItem(info ? unknownRow(info.role) : skippedRow(id, 'damaged'), at)]
}

/** How the turn ended with this reply. Undefined while the reply is being written, and when the turn goes on. */
export function outcomeOf({ info = {}, endedAt, parts, compaction }: Message): StopReason | undefined {
  if (info.error) return stopReasons.get(fields(info.error).name) ?? 'failed'
  if (endedAt === undefined || compaction?.auto === true) return undefined
  const calls = parts.filter(({ data }) => data?.type === 'tool' && !fields(data.metadata).providerExecuted)
  // The user's own command has no `finish`.
  if (calls.length > 0) return !info.finish || calls.some(({ data }) => isDeclined(data)) ? 'completed' : undefined
  if (!info.finish || info.finish === 'tool-calls' || info.finish === 'unknown') return undefined
  return info.finish === 'length' ? 'max-tokens' : 'completed'
}

/** The pictures of a part, in the order in which their locators count them. */
export function picturesIn(part: Fields): { mimeType: string; url: string }[] {
  return (part.type === 'file' ? [part] : records(fields(part.state).attachments)).flatMap((file) => {
    const url = string(file.url) ?? ''
    const mimeType = /^data:(image\/[\w.+-]{1,40});base64,/.exec(url.slice(0, 100))?.[1]
    return mimeType ? { mimeType, url } : []
  })
}

function imagesOf(id: string, part: Fields): ImageBlock[] {
  return picturesIn(part).map(({ mimeType }, index) => ({ type: 'image', mimeType, locator: `${id}.${index}` }))
}

function promptItems({ id, at, parts }: Message): HistoryItem[] {
  const prompt = new Prompt()
  const others: ChatStreamEvent[] = []
  for (const part of parts) {
    const { data = {} } = part
    const text = string(data.text) ?? ''
    if (data.synthetic === true && text === ranByUser) continue
    if (data.type === 'text' && data.synthetic === true) prompt.inject('opencode', text)
    // A plugin's words to the user, which the model is not given.
    else if (data.type === 'text' && data.ignored === true)
      others.push({ type: 'notice', id: part.id, level: 'info', text })
    else if (data.type === 'text') prompt.addText(text)
    else if (data.type === 'file') prompt.blocks.push(imagesOf(part.id, data)[0] ?? fileBlock(data))
    else if (data.type === 'subtask')
      prompt.addText(data.command ? `/${string(data.command)}` : (string(data.prompt) ?? ''))
    else if (data.type === 'compaction') prompt.addText(data.auto === true ? '' : '/compact')
    else others.push(...leftOut(part))
  }
  return [...prompt.items(id, at), ...others.map((event) => eventItem(event, at))]
}

function fileBlock({ filename, url }: Fields) {
  const uri = string(url)
  return { type: 'file' as const, name: string(filename) ?? '', ...(uri?.startsWith('file:') && { uri }) }
}

function replyItems(message: Message, info: Fields): HistoryItem[] {
  const { id, at, endedAt, parts } = message
  // A text is stored empty until it is whole, which can be after the calls that follow it. Its row keeps their order.
  const shows = (part: Part) => string(part.data?.text)?.trim() || (endedAt === undefined && part !== parts.at(-1))
  const texts = parts.filter((part) => part.data?.type === 'text' && shows(part))
  const text = texts.flatMap(({ data }) => string(data?.text) || []).join('\n\n')
  const isSummary = info.summary === true
  const items = parts.flatMap((part) => {
    const isFirstText = part === texts[0] && !isSummary
    const events = isFirstText ? [{ type: 'message' as const, id, text }] : partEvents(part, Boolean(shows(part)))
    const time = fields(part.data?.time ?? fields(part.data?.state).time)
    return events.map((event) => eventItem(event, number(time.start) ?? at))
  })
  if (message.shell !== undefined)
    items.unshift({
      type: 'user',
      id: string(info.parentID) ?? id,
      at,
      blocks: [{ type: 'text', text: `!${message.shell}` }],
    })
  if (isSummary) items.unshift(eventItem(summaryEvent(message, text), at))
  const tokens = tokensOf(info.tokens)
  if (tokens && !isSummary) {
    const contextUsed = tokens.input + (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0)
    items.push(eventItem({ type: 'usage', tokens, contextUsed }, endedAt ?? at))
  }
  const stopReason = outcomeOf(message)
  const problem = stopReason === 'failed' ? problemOf(info) : undefined
  if (stopReason) items.push(eventItem({ type: 'turn_result', id, stopReason, problem }, endedAt ?? at))
  return items
}

function summaryEvent({ id, info = {}, endedAt }: Message, text: string): ChatStreamEvent {
  if (info.error) return { type: 'compaction', id, status: 'failed', error: causeOf(info) }
  return { type: 'compaction', id, status: endedAt === undefined ? 'running' : 'completed', summary: text || undefined }
}

function partEvents(part: Part, showsText: boolean): ChatStreamEvent[] {
  const { id, data = {} } = part
  switch (data.type) {
    case 'text':
      return []
    case 'reasoning':
      return showsText ? [{ type: 'thought', id, text: string(data.text) ?? '' }] : []
    case 'tool':
      return [{ type: 'tool_call', ...toolCall(id, data, imagesOf(id, data)) }, ...planOf(data)]
    case 'file': {
      const { name } = fileBlock(data)
      return [{ type: 'tool_call', id, kind: 'other', status: 'completed', title: name, images: imagesOf(id, data) }]
    }
    case 'retry':
      return [{ type: 'notice', id, level: 'warning', text: causeOf(data) }]
    default:
      return leftOut(part)
  }
}

function planOf({ tool, state }: Fields): ChatStreamEvent[] {
  const { status, input } = fields(state)
  if (tool !== 'todowrite' || status !== 'completed') return []
  const todos = records(fields(input).todos).filter((todo) => todo.status !== 'cancelled')
  return [{ type: 'plan', entries: todos.map((todo) => planEntry(string(todo.content), todo.status)) }]
}

function leftOut({ id, size, data }: Part): ChatStreamEvent[] {
  if (!data) return [skippedRow(id, size > maxRowBytes ? 'tooLong' : 'damaged')]
  return bookkeeping.has(string(data.type) ?? '') ? [] : [unknownRow(data.type)]
}

function problemOf(info: Fields): Problem {
  return { key: 'logs.turnFailed', values: { cause: causeOf(info) } }
}

function causeOf({ error }: Fields): string {
  return string(fields(fields(error).data).message) ?? string(fields(error).name) ?? ''
}
