/** The finished items that current Codex logs hold, as ours. Their ids are those of the adapter. */
import { fileURLToPath } from 'node:url'
import type { ChatStreamEvent, HistoryItem } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem, unknownRow } from '../logs/items'
import { type Fields, fields, records, string, strings } from '../logs/json'
import { imagesOf, textOf } from './content'
import { promptOf } from './prompts'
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

export function callOf(item: Fields, image: ImageLocator): CallFields | undefined {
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

function pathOf(location: string): string {
  try {
    return fileURLToPath(location)
  } catch {
    return location
  }
}
