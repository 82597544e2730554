/** A message as the user edits it, and as the agent takes it. */
import { type PromptBlock, textOf } from '../../shared/items'
import { withoutBrief } from '../../shared/session-mention'
import type { Comment } from '../../shared/draft'
import { splitComments, withComments } from './comment-text'

export interface Message {
  text: string
  comments: Comment[]
  attachments: PromptBlock[]
}

export const emptyMessage: Message = { text: '', comments: [], attachments: [] }

export function blocksOf({ text, comments, attachments }: Message): PromptBlock[] {
  // Leading blank lines go, but not the first line's indentation, which may be code.
  const whole = withComments(text.trimEnd().replace(/^\s*\n/, ''), comments)
  return whole ? [{ type: 'text', text: whole }, ...attachments] : attachments
}

export function messageOf(blocks: readonly PromptBlock[]): Message {
  return {
    ...splitComments(textOf(blocks)),
    attachments: blocks.filter((block) => block.type !== 'text').map(withoutBrief),
  }
}

export function isEmpty({ text, comments, attachments }: Message): boolean {
  return attachments.length + comments.length === 0 && !/\S/.test(text)
}

/** All of every message, in order. A file that two of them attach is attached once. */
export function merged(...messages: Message[]): Message {
  const texts = messages.map(({ text }) => text).filter((text) => /\S/.test(text))
  return {
    text: texts.join('\n\n'),
    comments: messages.flatMap(({ comments }) => comments),
    attachments: distinct(messages.flatMap(({ attachments }) => attachments)),
  }
}

export function distinct(attachments: PromptBlock[]): PromptBlock[] {
  const identity = (block: PromptBlock) =>
    (block.type === 'file' && block.uri) || (block.type === 'image' && block.data) || block
  return [...new Map(attachments.map((block) => [identity(block), block])).values()]
}
