import type { Comment } from '../../shared/draft'
import type { PromptBlock } from '../../shared/items'
import { refOf, sessionKey, type SessionRef } from '../../shared/session'
import { call } from '../app/ipc'
import { useLiveStates } from '../app/live'
import { useSessions } from '../app/sessions'
import { blocksOf, type Message } from './message'

/**
 * `blocks`, which were made from `message`, with the numbers that its comments' lines have on disk by now. Where that
 * cannot be told, the quote has to do.
 */
export async function withCurrentLines(
  ref: SessionRef,
  message: Message,
  blocks: PromptBlock[],
): Promise<PromptBlock[]> {
  const key = sessionKey(ref)
  const cwd = useLiveStates.getState()[key]?.cwd || useSessions.getState().byKey.get(key)?.cwd
  if (!cwd || message.comments.length === 0) return blocks
  const current = async (comment: Comment) => {
    const { lines, around } = comment
    const asked = lines && around && { ...refOf(ref), cwd, lines, around }
    const found = asked && (await call('review.findLines', asked).catch(() => undefined))
    return found ? { ...comment, lines: found } : comment
  }
  const comments = await Promise.all(message.comments.map(current))
  return blocksOf({ text: message.text, comments, attachments: blocks.filter(({ type }) => type !== 'text') })
}
