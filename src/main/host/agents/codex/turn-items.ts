/** The finished items that current Codex logs hold, as ours. Their ids are those of the adapter. */
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { ChatStreamEvent, HistoryItem, ImageBlock } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, unknownRow } from '../logs/items'
import { type Fields, fields, parseFields, records, string, strings } from '../logs/json'
import { Prompt } from '../logs/prompt'
import { type CallFields, changeCall, commandCall, namedCall, statusOf } from './tools'

export interface Times {
  startedAt?: number
  endedAt?: number
}

export function turnItems(item: Fields, id: string, times: Times, image: ImageLocator): HistoryItem[] {
  const at = times.startedAt ?? times.endedAt
  if (item.type === 'UserMessage') return promptOf(records(item.content), image).items(id, at)
  const call = callOf(item, image)
  const events: ChatStreamEvent[] = call ? [{ type: 'tool_call', id, ...call, ...times }] : eventsOf(item, id)
  return events.map((event) => eventItem(event, at))
}

function eventsOf(item: Fields, id: string): ChatStreamEvent[] {
  const said = (type: 'message' | 'thought', text?: string): ChatStreamEvent[] => (text ? [{ type, id, text }] : [])
  switch (item.type) {
    case 'AgentMessage':
      return said('message', textOf(item.content, ''))
    case 'Reasoning':
      return said('thought', strings(item.summary_text).join('\n\n') || strings(item.raw_content).join('\n\n'))
    case 'ContextCompaction':
      return [{ type: 'compaction', id, status: 'completed' }]
    case 'HookPrompt':
      return [{ type: 'injected', id, producer: 'hook', text: textOf(item.fragments) }]
    case 'EnteredReviewMode':
      return [{ type: 'notice', id, level: 'info', text: string(item.user_facing_hint) ?? '' }]
    // The review's findings follow as a message, and what a subagent does is in its own log.
    case 'ExitedReviewMode':
    case 'SubAgentActivity':
    case 'FunctionCallOutput':
      return []
    default:
      return [unknownRow(item.type)]
  }
}

function callOf(item: Fields, image: ImageLocator): CallFields | undefined {
  const status = statusOf(item.status)
  switch (item.type) {
    case 'CommandExecution':
      return commandCall(item)
    case 'FileChange':
      return changeCall(item)
    case 'Plan':
      return { kind: 'plan', status, prose: string(item.text) }
    case 'WebSearch':
      return { name: 'web_search', kind: 'fetch', status, title: string(item.query) || string(fields(item.action).url) }
    case 'ImageView':
      return { name: 'view_image', kind: 'read', status, paths: strings([item.path]).map(pathOf) }
    case 'ImageGeneration': {
      const picture = image('image/png', string(item.result))
      const prose = string(item.revised_prompt ?? item.revisedPrompt)
      return { name: 'image_generation', kind: 'other', status, prose, images: picture && [picture] }
    }
    case 'Extension':
      if ('query' in item) return callOf({ ...item, type: 'WebSearch' }, image)
      if ('result' in item) return callOf({ ...item, type: 'ImageGeneration' }, image)
      return { name: string(item.kind), kind: 'other', status }
    case 'McpToolCall':
    case 'DynamicToolCall': {
      const content = fields(item.result).content ?? item.content_items
      const output = string(fields(item.error).message ?? item.error) ?? textOf(content)
      const call = namedCall(item.server ?? item.namespace, item.tool, item.arguments)
      return { ...call, status, output, images: imagesOf(content, image) }
    }
    case 'CollabAgentToolCall': {
      const call = { name: string(item.tool), status, prose: string(item.prompt) }
      if (item.tool !== 'spawn_agent') return { ...call, kind: 'other' }
      return { ...call, kind: 'subagent', childSessionId: strings(item.receiver_thread_ids)[0] }
    }
    case 'SubAgentActivity':
      if (item.kind !== 'started') return undefined
      return { kind: 'subagent', status, childSessionId: string(item.agent_thread_id) }
    default:
      return undefined
  }
}

export function promptOf(content: Fields[], image: ImageLocator): Prompt {
  const prompt = new Prompt()
  for (const part of content) {
    const { text, path } = part
    if (typeof text === 'string') addWords(prompt, answersIn(text) ?? text)
    else if (typeof path !== 'string') prompt.addImage(imageOf(part, image))
    else prompt.blocks.push({ type: 'file', name: string(part.name) ?? basename(path) })
  }
  return prompt
}

/** Codex's editor extension and desktop app put the open and attached files before the user's words, under headings. */
function addWords(prompt: Prompt, text: string): void {
  const request = /^\s*#/.test(text) ? /^## My request(?: for Codex)?:\r?$/m.exec(text) : null
  if (!request) return prompt.addText(text)
  const context = text.slice(0, request.index)
  const attached = context.split(/^# /m).filter((section) => /^Files (mentioned|pasted) by the user:/.test(section))
  for (const [, name = ''] of attached.join('').matchAll(/^## (.{1,500}?): (?:[/\\]|[a-z]:[/\\]|file:)/gim)) {
    prompt.blocks.push({ type: 'file', name: string(parseFields(`{"name":${name}}`)?.name) ?? name })
  }
  prompt.inject('editor', context)
  prompt.addText(text.slice(request.index + request[0].length).trim())
}

/** Answers to the agent's questions come back as a prompt of JSON. */
function answersIn(text: string): string | undefined {
  const [open, close] = ['<send_user_message_question_reply>', '</send_user_message_question_reply>']
  if (!text.startsWith(open) || !text.endsWith(close)) return undefined
  const replies = records(parseFields(`{"replies":${text.slice(open.length, -close.length)}}`)?.replies)
  const quoted = replies.map(({ question, answer }) => `> ${string(question) ?? ''}\n\n${string(answer) ?? ''}`)
  return quoted.join('\n\n') || undefined
}

export function textOf(content: unknown, separator = '\n'): string {
  return string(content) ?? strings(records(content).map(({ text }) => text)).join(separator)
}

export function imagesOf(content: unknown, image: ImageLocator): ImageBlock[] | undefined {
  const images = records(content).flatMap((part) => imageOf(part, image) ?? [])
  return images.length > 0 ? images : undefined
}

function imageOf(part: Fields, image: ImageLocator): ImageBlock | undefined {
  const url = string(part.image_url ?? part.imageUrl)
  if (url === undefined) return image(string(part.mimeType), string(part.data))
  const [heading = '', mimeType] = /^data:([^;,]{1,60});base64,/.exec(url) ?? []
  return image(mimeType, url.slice(heading.length))
}

function pathOf(location: string): string {
  try {
    return fileURLToPath(location)
  } catch {
    return location
  }
}
