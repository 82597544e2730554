/**
 * A session that is added to a message is a file block whose address is the session's link. So a draft holds only the
 * reference, and whatever shows a file shows it. The host writes its brief when the message goes to the agent.
 */
import type { PromptBlock } from './items'
import { parseLink, scheme, sessionLink } from './links'
import { oneLine } from './printable'
import { localRef, type SessionRef } from './session'

export type FileBlock = Extract<PromptBlock, { type: 'file' }>

const longestName = 60

/** The name goes into a Markdown link and a quoted mention, and so holds none of their signs. */
export function sessionBlock(ref: SessionRef, title: string): FileBlock {
  const name = oneLine(title.slice(0, 1000).replaceAll(/["[\]@]/g, ' '), longestName) || ref.sessionId.slice(0, 8)
  return { type: 'file', name, uri: sessionLink(ref) }
}

/** Undefined for any other block. */
export function mentionedSession(block: PromptBlock): SessionRef | undefined {
  const linked = block.type === 'file' && block.uri?.startsWith(`${scheme}:`) ? parseLink(block.uri) : undefined
  return linked?.agent === undefined ? undefined : localRef(linked.agent, linked.sessionId)
}
