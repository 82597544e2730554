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
const opening = new RegExp(
  `^\\s*<(${[...outputTags, ...typedTags, ...injectedTags].join('|')})(?: id="[\\w-]{1,40}")?>`,
)
/** The line that follows a notification, in versions that do not record its origin. */
const notificationEnd = /<\/(?:task|bash|agent)-notification>\n(?:Full transcript available|Read the output file).*\s*$/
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
  if (opening.test(text) && notificationEnd.test(text)) return 'task-notification'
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

type Wrapped = [tag: string, inner: string]

/**
 * Claude Code writes a command or its output as a text of wrappers alone. It adds context before the user's words, and
 * only reminders after them. A tag anywhere else is something that the user is writing about.
 */
function unwrap(text: string): { words: string; wrapped: Wrapped[] } {
  const leading = [...leadingWrappers(text)]
  const isAllWrapped = text.slice(leading.at(-1)?.end).trim() === ''
  const typedAt = isAllWrapped ? -1 : leading.findIndex(({ wrapped: [tag] }) => !injectedTags.includes(tag))
  const before = typedAt < 0 ? leading : leading.slice(0, typedAt)
  const after: Wrapped[] = []
  const [open, close] = ['<system-reminder>', '</system-reminder>']
  let words = text.slice(before.at(-1)?.end)
  while (words.trimEnd().endsWith(close) && words.includes(open)) {
    const start = words.lastIndexOf(open)
    after.push(['system-reminder', words.trimEnd().slice(start + open.length, -close.length)])
    words = words.slice(0, start)
  }
  return { words: withoutPasteTags(words), wrapped: [...before.map(({ wrapped }) => wrapped), ...after.reverse()] }
}

function* leadingWrappers(text: string): Generator<{ wrapped: Wrapped; end: number }> {
  for (let end = 0; ;) {
    const [open, tag = ''] = opening.exec(text.slice(end)) ?? []
    if (open === undefined) return
    const [start, close] = [end + open.length, `</${tag}>`]
    // A command has each tag once, and its output may hold the closing one.
    let closed = injectedTags.includes(tag) ? text.indexOf(close, start) : text.lastIndexOf(close)
    // Long output can be cut off before its closing tag.
    if (closed < start && outputTags.includes(tag)) closed = text.length
    if (closed < start) return
    end = closed + close.length
    yield { wrapped: [tag, text.slice(start, closed)], end }
  }
}

/** What was pasted is the user's. Its opening tag has an id or starts a line, and its closing tag may repeat the id. */
function withoutPasteTags(text: string): string {
  let words = ''
  let copied = 0
  for (const { 0: open, 1: id = '', index } of text.matchAll(/<pasted_content( id="[\w-]{1,40}")?>/g)) {
    if (index < copied || !(id || index === copied || text[index - 1] === '\n')) continue
    const end = text.indexOf('</pasted_content', index)
    if (end < 0) break
    const close = text.startsWith(`</pasted_content${id}>`, end) ? `</pasted_content${id}>` : '</pasted_content>'
    words +=
      text.slice(copied, index) +
      text
        .slice(index + open.length, end)
        .replace(/^\n/, '')
        .replace(/\n$/, '')
    copied = end + close.length
  }
  return words + text.slice(copied)
}
