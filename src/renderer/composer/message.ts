/** A message as the user edits it, and as the agent takes it. */
import { type PromptBlock, textOf } from '../../shared/items'

export interface Message {
  text: string
  attachments: PromptBlock[]
}

export const emptyMessage: Message = { text: '', attachments: [] }

export function blocksOf({ text, attachments }: Message): PromptBlock[] {
  // Leading blank lines go, but not the first line's indentation, which may be code.
  const trimmed = text.trimEnd().replace(/^\s*\n/, '')
  return trimmed ? [{ type: 'text', text: trimmed }, ...attachments] : attachments
}

export function messageOf(blocks: readonly PromptBlock[]): Message {
  return { text: textOf(blocks), attachments: blocks.filter((block) => block.type !== 'text') }
}

export function isEmpty({ text, attachments }: Message): boolean {
  return attachments.length === 0 && !/\S/.test(text)
}

/** All of every message, in order. A file that two of them attach is attached once. */
export function merged(...messages: Message[]): Message {
  const texts = messages.map(({ text }) => text).filter((text) => /\S/.test(text))
  return { text: texts.join('\n\n'), attachments: distinct(messages.flatMap(({ attachments }) => attachments)) }
}

export function distinct(attachments: PromptBlock[]): PromptBlock[] {
  const identity = (block: PromptBlock) =>
    (block.type === 'file' && block.uri) || (block.type === 'image' && block.data) || block
  return [...new Map(attachments.map((block) => [identity(block), block])).values()]
}
