import type { PromptBlock } from '../../shared/items'
import { Failure, toProblem } from '../../shared/problem'
import { mentionedSession } from '../../shared/session-mention'
import { call } from '../app/ipc'
import { say } from '../app/preferences'

export function needsBrief(block: PromptBlock): boolean {
  return block.type === 'file' && block.brief === undefined && mentionedSession(block) !== undefined
}

/** Gives each mentioned session its brief, as the session is now. */
export function withBriefs(blocks: PromptBlock[]): Promise<PromptBlock[]> {
  return Promise.all(
    blocks.map(async (block) => {
      const ref = needsBrief(block) && mentionedSession(block)
      if (!ref || block.type !== 'file') return block
      try {
        return { ...block, brief: await call('handoff.brief', ref) }
      } catch (error) {
        throw new Failure({ key: 'handoff.unreadable', values: { name: block.name }, detail: say(toProblem(error)) })
      }
    }),
  )
}
