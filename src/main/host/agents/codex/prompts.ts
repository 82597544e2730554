/** The user's side of a Codex log: their own words, apart from all that Codex and its apps put there too. */
import { basename } from 'node:path'
import type { ImageLocator } from '../logs/history'
import { type Fields, fields, parseFields, records, string, strings } from '../logs/json'
import { Prompt } from '../logs/prompt'
import { imageOf } from './content'

/** How older logs, which do not label them, start the texts that Codex adds on the user's side. */
const injectedStart =
  /^\s*(?:<(environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_action|codex_internal_context|recommended_plugins)[ >]|# (AGENTS\.md) instructions)/

/** The sections that Codex's editor extension and desktop app can put first. Any other heading is the user's own. */
const envelopeHeadings = [
  'Context from my IDE setup',
  'Files (?:mentioned|pasted) by the user',
  'Applications mentioned by the user',
  'Selected text',
  'Response annotations',
  '(?:Diff|Browser) comments',
  'Review findings',
  'In app browser(?: \\(IAB\\))?',
  'Chrome tabs',
  'MCP app context',
  'Worktree instructions',
  'Failing PR checks',
  'Pull request (?:fix|merge conflict|merge task)',
  'Auto resolve merge',
  'Code review guidelines',
  '(?:Prior conversation|Referenced chats) with Codex',
  'Referenced ChatGPT conversation',
  'My request for Codex',
]
const envelopeStart = new RegExp(`^\\s*(?:##? (?:${envelopeHeadings.join('|')}):\\r?\\n|<in-app-browser-context\\b)`)

export function producerOf(text: string): string | undefined {
  const [, tag, file] = injectedStart.exec(text.slice(0, 100)) ?? []
  return tag ?? file
}

/** The vendor's own prompt is left out: it is the same in every session, and longer than most. */
export function injectedIn(message: Fields): Prompt {
  const prompt = new Prompt()
  if (message.role === 'assistant') return prompt
  const kinds = strings(fields(message.internal_chat_message_metadata_passthrough).content_item_kinds)
  for (const [index, part] of records(message.content).entries()) {
    const text = string(part.text) ?? ''
    const sender = message.role === 'user' ? producerOf(text) : string(message.role ?? message.author)
    const kind = kinds[index] === 'unknown' ? sender : (kinds[index] ?? sender)
    if (kind && !kind.startsWith('user.') && kind !== 'model.base_instructions') prompt.inject(kind, text)
  }
  return prompt
}

export function promptOf(content: Fields[], image: ImageLocator): Prompt {
  const prompt = new Prompt()
  for (const part of content) {
    const { text, path } = part
    if (typeof text === 'string') addWords(prompt, answersIn(text) ?? relayedIn(text) ?? text)
    else if (typeof path !== 'string') prompt.addImage(imageOf(part, image))
    else prompt.blocks.push({ type: 'file', name: string(part.name) ?? basename(path) })
  }
  return prompt
}

/** Codex's editor extension and desktop app put the open and attached files before the user's words, under headings. */
function addWords(prompt: Prompt, text: string): void {
  const request = envelopeStart.test(text) ? /^## My request(?: for Codex)?:\r?$/m.exec(text) : null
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

/** The words of a prompt that Codex's apps send in an envelope: from another session, by voice, or on a schedule. */
export function relayedIn(text: string): string | undefined {
  const envelope = /^\s*<(codex_delegation|realtime_delegation|heartbeat)>/.exec(text)?.[1]
  if (!envelope || !text.trimEnd().endsWith(`</${envelope}>`)) return undefined
  const tag = envelope === 'heartbeat' ? 'instructions' : 'input'
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)]
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined
}
