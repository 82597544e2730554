/** What one message of a Gemini CLI log shows. */
import type { ChatStreamEvent, HistoryItem, TokenCounts } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, planEntry, unknownRow } from '../logs/items'
import { type Fields, fields, isFields, number, records, string, time } from '../logs/json'
import { Prompt } from '../logs/prompt'
import { causeIn } from './adapter'
import { isSummary, partsOf, placeholder, producerOf, wordsOf } from './records'
import { describeTool, imageOf, refusalIn, toolResult } from './tools'

const referencedFiles = /^\s*--- Content from referenced files ---/
const typedCommand =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:\n```\n([^]*)\n```$/

/** `top` is the session under which its subagents are stored. */
export function messageItems(message: Fields, top: string, image: ImageLocator): HistoryItem[] {
  const [id, at] = [string(message.id) ?? '', time(message.timestamp)]
  if (message.type === 'user') return userItems(id, message, at, image)
  const events = message.type === 'gemini' ? replyEvents(id, message, top, image) : remarkEvents(id, message)
  return events.map((event) => eventItem(event, at))
}

/** `input` is logged with the cached tokens in it, and `output` without the thinking. */
export function tokensOf({ tokens }: Fields): TokenCounts | undefined {
  if (!isFields(tokens)) return undefined
  const count = (key: string) => Math.max(0, number(tokens[key]) ?? 0)
  const input = Math.max(0, count('input') - count('cached')) + count('tool')
  return { input, output: count('output') + count('thoughts'), cacheRead: count('cached') }
}

function userItems(id: string, message: Fields, at: number | undefined, image: ImageLocator): HistoryItem[] {
  if (isSummary(message))
    return [eventItem({ type: 'compaction', id, status: 'completed', summary: wordsOf(message.content) }, at)]
  const parts = partsOf(message.content)
  if (parts.some((part) => part.functionResponse)) return parts.flatMap(refusal).map((event) => eventItem(event, at))
  const [, command, output] = typedCommand.exec(string(parts[0]?.text) ?? '') ?? []
  if (command !== undefined) {
    const call = { type: 'tool_call', id, kind: 'execute', command, output, status: 'completed' } as const
    return [{ type: 'user', id, blocks: [{ type: 'text', text: `!${command}` }], at }, eventItem(call, at)]
  }

  const prompt = new Prompt()
  const firstFile = parts.findIndex(({ text }) => referencedFiles.test(string(text) ?? ''))
  // A command of the user's own is sent as its expansion.
  const typed = producerOf(wordsOf(parts)) ? '' : wordsOf(message.displayContent)
  prompt.addText(typed)
  const added: string[] = []
  for (const [index, part] of parts.entries()) {
    const text = string(part.text)
    const producer = text && producerOf(text)
    if (text === undefined) prompt.addImage(imageOf(part, image))
    else if (firstFile >= 0 && index >= firstFile) added.push(text)
    else if (producer) prompt.inject(producer, text)
    else if (!typed) prompt.addText(text)
    else if (text.trim() !== typed.trim()) prompt.inject('command', text)
  }
  for (const text of added) {
    const name = /^\nContent from @(?:.*[\\/])?(.+):\n$/.exec(text)?.[1]
    if (name) prompt.blocks.push({ type: 'file', name })
  }
  prompt.inject('attachment', added.join(''))
  return prompt.items(id, at)
}

/** A result is logged with its call too, unless it was refused over ACP. */
function refusal({ functionResponse }: Fields): ChatStreamEvent[] {
  const { id, response } = fields(functionResponse)
  const status = refusalIn(string(fields(response).error) ?? '', undefined)
  return typeof id === 'string' && status ? [{ type: 'tool_call', id, status }] : []
}

function replyEvents(id: string, message: Fields, top: string, image: ImageLocator): ChatStreamEvent[] {
  const events: ChatStreamEvent[] = []
  const thinking = records(message.thoughts).map(({ subject, description }) =>
    [string(subject) && `**${String(subject)}**`, string(description)].filter(Boolean).join('\n'),
  )
  if (thinking.some(Boolean)) events.push({ type: 'thought', id, text: thinking.join('\n\n') })
  const text = wordsOf(message.content)
  if (text.trim() && text !== placeholder) events.push({ type: 'message', id, text })
  // A conversation that was loaded from a checkpoint has its calls only as the model made them.
  const loaded = records(partsOf(message.content).map((part) => part.functionCall))
  const calls = message.toolCalls ? records(message.toolCalls) : loaded.map((call) => ({ ...call, status: 'success' }))
  for (const [index, call] of calls.entries()) events.push(...callEvents(`${id}:${index}`, call, message, top, image))
  // Over ACP, a command's result is all that tells of Stop. A terminal logs the call as cancelled, and adds a remark.
  const isStopped = events.some((event) => event.type === 'tool_call' && event.status === 'cancelled')
  if (isStopped && calls.every(({ status }) => status !== 'cancelled'))
    events.push({ type: 'turn_result', id, stopReason: 'cancelled' })
  const tokens = tokensOf(message)
  if (tokens)
    events.push({ type: 'usage', tokens, contextUsed: tokens.input + (tokens.cacheRead ?? 0) + tokens.output })
  return events
}

function callEvents(place: string, call: Fields, reply: Fields, top: string, image: ImageLocator): ChatStreamEvent[] {
  const [name, input, agentId] = [string(call.name), fields(call.args), string(call.agentId)]
  const result = toolResult(call, image)
  const event: ChatStreamEvent = {
    type: 'tool_call',
    id: string(call.id) || place,
    ...describeTool(name, input),
    ...(agentId && { kind: 'subagent', childSessionId: `${top}:${agentId}` }),
    status: 'pending',
    startedAt: time(reply.timestamp),
    endedAt: result && time(call.timestamp),
    ...result,
  }
  if (name !== 'write_todos' || result?.status !== 'completed') return [event]
  const todos = records(input.todos).filter(({ status }) => status !== 'cancelled')
  return [
    event,
    { type: 'plan', entries: todos.map(({ description, status }) => planEntry(string(description), status)) },
  ]
}

/** What the terminal program told the user. */
function remarkEvents(id: string, { type, content }: Fields): ChatStreamEvent[] {
  if (type !== 'info' && type !== 'warning' && type !== 'error') return [unknownRow(type)]
  const text = wordsOf(content).trim()
  // The second is about keys and commands that only a terminal has.
  if (!text || text.startsWith('This request failed. Press F12')) return []
  if (/^(Request cancelled|User cancelled the request)\.$/.test(text))
    return [{ type: 'turn_result', id, stopReason: 'cancelled' }]
  if (!text.startsWith('[API Error: ')) return [{ type: 'notice', id, level: type === 'info' ? type : 'warning', text }]
  const problem = { key: 'logs.turnFailed', values: { cause: causeIn(text) } } as const
  return [{ type: 'turn_result', id, stopReason: 'failed', problem }]
}
