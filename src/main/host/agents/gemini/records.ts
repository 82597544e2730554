/**
 * The kinds of line in a Gemini CLI log. After a header come messages, each of which is written again whenever it
 * changes, and records that edit what the model sees: `$rewindTo`, `$patch` and, in older logs, `$set` with all messages.
 */
import { type Fields, isFields, list, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'

/** What Gemini CLI has the model say where a turn was cut short. */
export const placeholder = '[The previous response was interrupted before it completed.]'

const injections = [
  ['session_context', /^\s*<session_context>/],
  // Older versions give it no tag.
  ['session_context', /^\s*This is the Gemini CLI\. We are setting up the context/],
  ['loaded_context', /^\s*<loaded_context>/],
  ['hook', /^\s*<hook_context>/],
  ['editor', /^Here is (?:a summary of changes in )?the user's editor context/],
  ['system', /^System: /],
] as const

/** These can be as large as the whole conversation, so they are told by their start. */
export function isEdit({ head }: Line): boolean {
  return head.startsWith('{"$patch"') || head.startsWith('{"$set":{"messages"')
}

export function isTouch({ head }: Line): boolean {
  return head.startsWith('{"$set":{"lastUpdated"')
}

export function messageOf(line: Line): Fields | undefined {
  const row = line.head.startsWith('{"$') ? undefined : line.row
  return typeof row?.id === 'string' ? row : undefined
}

/** Content is a text, one part, or a list of either. */
export function partsOf(content: unknown): Fields[] {
  const parts = Array.isArray(content) ? list(content) : [content]
  return parts.map((part) => (typeof part === 'string' ? { text: part } : part)).filter(isFields)
}

export function wordsOf(content: unknown): string {
  return partsOf(content)
    .map((part) => (part.thought ? '' : (string(part.text) ?? '')))
    .join('')
}

/** Who put a text on the user's side, unless the user did. */
export function producerOf(text: string): string | undefined {
  return injections.find(([, start]) => start.test(text))?.[0]
}

export function isSummary({ type, content }: Fields): boolean {
  return (
    type === 'user' &&
    /^(?:\s*<scratchpad>[^]*?<\/scratchpad>)?\s*(?:```\w*\s*)?<state_snapshot>/.test(wordsOf(content))
  )
}

export function isPrompt(message: Fields | undefined): boolean {
  if (message?.type !== 'user' || isSummary(message)) return false
  const parts = partsOf(message.content)
  if (parts.some((part) => part.functionResponse)) return false
  return parts.some(({ text, inlineData }) => (typeof text === 'string' ? !producerOf(text) : inlineData))
}

export function promptBefore(lines: Lines, offset: number): Line | undefined {
  return lines.containing('"type":"user"', offset).find((line) => isPrompt(messageOf(line)))
}
