/** Claude Code logs much as the user's that they did not type. This tells their words from the rest. */
import { stripVTControlCharacters } from 'node:util'
import type { ChatStreamEvent, HistoryItem } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { eventItem } from '../logs/items'
import { type Fields, fields, records, string } from '../logs/json'
import { Prompt } from '../logs/prompt'
import { imageOf } from './tools'

const outputTags = ['local-command-stdout', 'local-command-stderr', 'bash-stdout', 'bash-stderr']
const typedTags = ['command-name', 'command-message', 'command-args', 'bash-input', 'user-memory-input']
const injectedTags = [
  'system-reminder',
  'local-command-caveat',
  'task-notification',
  'user-prompt-submit-hook',
  'bash-exit-code',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'bash-notification',
  'agent-notification',
  'session-start-hook',
  'post-tool-use-hook',
  'command-contents',
  'skill-format',
  'fork-boilerplate',
]
/** Its content is the user's, whatever tags that holds. Its closing tag may repeat the id. */
const pasted = 'pasted_content'
const tags = [...outputTags, ...typedTags, ...injectedTags, pasted]
const opening = new RegExp(`<(${tags.join('|')})( id="[\\w-]{1,40}")?>`, 'g')
/** How a message from another agent starts, in versions that do not record its origin. */
const peerStart = /^(<teammate-message |Another Claude session sent a message( while you were working)?:\n)/
const interruption = /^\[Request interrupted by user( for tool use)?\]$/

/** `source` is the row or attachment that tells who sent the content. */
export function userItems(
  id: string,
  content: unknown,
  source: Fields,
  at: number | undefined,
  image: ImageLocator,
): HistoryItem[] {
  const prompt = new Prompt()
  const events: ChatStreamEvent[] = []
  for (const block of typeof content === 'string' ? [{ type: 'text', text: content }] : records(content)) {
    const text = block.type === 'text' ? string(block.text) : undefined
    const sender = senderOf(source, text)
    if (sender) prompt.inject(sender, text)
    else if (block.type === 'document') prompt.blocks.push({ type: 'file', name: string(block.title) ?? 'PDF' })
    else if (text === undefined) prompt.addImage(imageOf(block, image))
    else if (interruption.test(text)) events.push({ type: 'turn_result', id, stopReason: 'cancelled' })
    else {
      const output = addWrapped(prompt, source.isSidechain === true ? withoutEnvelope(text) : text)
      if (output) events.push({ type: 'notice', id, level: 'info', text: stripVTControlCharacters(output) })
    }
  }
  const shown = source.repeatsCompactSummary === true ? [] : events
  return [...prompt.items(id, at), ...shown.map((event) => eventItem(event, at))]
}

/** What one member of a team sends another is the receiver's prompt. */
export function withoutEnvelope(text: string): string {
  return text.startsWith('<teammate-message ') ? text.replaceAll(/^<\/?teammate-message\b.*>$\n?/gm, '').trim() : text
}

/** Undefined when it is the user. A subagent's prompts are what other agents send it. */
function senderOf({ origin, isMeta, isSidechain, commandMode }: Fields, text = ''): string | undefined {
  const kind = string(fields(origin).kind)
  if (commandMode === 'task-notification' || kind === 'task-notification') return 'task-notification'
  if (isMeta === true) return kind ?? 'claude-code'
  if (isSidechain === true || kind === 'human') return undefined
  if (kind !== undefined && kind !== 'unclassified') return kind
  return peerStart.test(text) ? 'peer' : undefined
}

/** Adds a text that may hold wrappers. Gives the output of a command that ran without the model. */
function addWrapped(prompt: Prompt, text: string): string {
  const { words, wrapped } = unwrap(text)
  const within = (tag: string): string | undefined => wrapped.find(([name]) => name === tag)?.[1].trim()
  const command = within('command-name')
  const shell = within('bash-input')
  const memory = within('user-memory-input')
  if (command) prompt.addText(`${command.startsWith('/') ? '' : '/'}${command} ${within('command-args') ?? ''}`.trim())
  if (shell) prompt.addText(`!${shell}`)
  if (memory) prompt.addText(`# ${memory}`)
  prompt.addText(wrapped.length > 0 ? words.trim() : words)
  for (const [tag, inner] of wrapped) if (injectedTags.includes(tag)) prompt.inject(tag, inner)
  return outputTags.flatMap((tag) => within(tag) || []).join('\n')
}

/** A wrapper starts a line or follows another. Elsewhere, its tag is something that the user is writing about. */
function unwrap(text: string): { words: string; wrapped: [tag: string, inner: string][] } {
  const wrapped: [string, string][] = []
  const unclosed = new Set<string>()
  let words = ''
  let copied = 0
  for (const { 0: open, 1: tag = '', 2: id = '', index } of text.matchAll(opening)) {
    if (index < copied || unclosed.has(tag)) continue
    const closed = text.indexOf(tag === pasted ? `</${tag}` : `</${tag}>`, index)
    const close = text.startsWith(`</${tag}${id}>`, closed) ? `</${tag}${id}>` : `</${tag}>`
    if (closed < 0) unclosed.add(tag)
    // Long output can be cut off before its closing tag.
    const end = closed < 0 && index === 0 && outputTags.includes(tag) ? text.length : closed
    const before = text.slice(Math.max(copied, index - 40), index)
    const endsText = tag === 'system-reminder' && end + close.length === text.length
    if (end < 0 || !(endsText || id || /(^|\n)[ \t]*$/.test(before))) continue
    words += text.slice(copied, index)
    const inner = text.slice(index + open.length, end)
    if (tag === pasted) words += inner.replace(/^\n/, '').replace(/\n$/, '')
    else wrapped.push([tag, inner])
    copied = end + close.length
  }
  return { words: words + text.slice(copied), wrapped }
}
