/** Agent, folder, worktree and options belong to the new session's draft, and stay for as long as its text does. */
import { useEffect, useState } from 'react'
import type { PromptBlock } from '../../shared/items'
import type { Choices } from '../../shared/draft'
import { call } from '../app/ipc'
import { show, useNavigation } from '../app/navigation'
import { reportProblem } from '../app/toasts'
import { mentionedFile } from '../composer/attachments'
import { draftOf, editDraft, loadDraft, newSessionKey, useDraft } from '../composer/drafts'
import { isEmpty } from '../composer/message'

type Place = Pick<Choices, 'machine' | 'agent' | 'cwd'>

const noWorktree = { madeWorktree: undefined, branch: undefined }

/** `suggested` holds until the user has chosen or typed something. Undefined until the stored draft is known. */
export function useChoices(suggested: Place): Choices | undefined {
  const [loaded, setLoaded] = useState(false)
  const choices = useDraft(newSessionKey, (draft) => draft.choices)
  const isBegun = useDraft(newSessionKey, (draft) => !isEmpty(draft))
  const { machine, agent, cwd } = suggested

  useEffect(() => {
    void loadDraft(newSessionKey).then(() => setLoaded(true))
    return () => {
      const draft = draftOf(newSessionKey)
      if (isEmpty(draft) && draft.sending.length === 0) editDraft(newSessionKey, { choices: undefined })
    }
  }, [])
  useEffect(() => {
    if (loaded && isBegun && cwd && !choices)
      editDraft(newSessionKey, { choices: { machine, agent, cwd, options: [] } })
  }, [loaded, isBegun, choices, machine, agent, cwd])

  const suits = !choices || choices.machine === machine
  return loaded ? { machine, agent, options: [], ...choices, cwd: choices?.cwd || (suits ? cwd : '') } : undefined
}

/**
 * Options are an agent's own, and another folder has its own settings. Files that are mentioned are those of the new
 * folder, and its worktree is yet to be made.
 */
export function choose(before: Choices, change: Partial<Choices>): void {
  const { machine = before.machine, agent = before.agent, cwd = before.cwd } = change
  const stays = machine === before.machine
  const forAgent = agent === before.agent ? {} : { options: [], like: undefined }
  const forFolder =
    stays && cwd === before.cwd ? {} : { like: undefined, worktree: undefined, base: undefined, ...noWorktree }
  const { attachments } = draftOf(newSessionKey)
  // A path means nothing on another machine.
  const kept = attachments.filter((block) => stays || block.type !== 'file' || !block.uri?.startsWith('file:'))
  if (kept.length < attachments.length) reportProblem({ key: 'machines.attachAgain' })
  editDraft(newSessionKey, {
    choices: { ...before, ...forAgent, ...forFolder, ...change },
    attachments: movedMentions(kept, before, cwd),
  })
}

/** A session has started with them. They stay for a next one that is already being written. */
export function spendChoices(): void {
  const draft = draftOf(newSessionKey)
  const isInUse = !isEmpty(draft) || useNavigation.getState().screen.kind === 'new'
  const choices = isInUse ? draft.choices && { ...draft.choices, ...noWorktree } : undefined
  editDraft(newSessionKey, { choices })
}

/** Opens the screen on a place that the user has asked for, whatever its draft had. */
export async function startSessionIn(place: Pick<Choices, 'machine' | 'cwd'> & Partial<Choices>): Promise<void> {
  await loadDraft(newSessionKey)
  const { choices } = draftOf(newSessionKey)
  const agent = place.agent ?? choices?.agent
  if (agent !== undefined) choose(choices ?? { machine: place.machine, agent, cwd: '', options: [] }, place)
  show({ kind: 'new', machine: place.machine, agent, cwd: place.cwd })
}

export function movedMentions(blocks: PromptBlock[], { cwd, madeWorktree = cwd }: Choices, to: string): PromptBlock[] {
  return blocks.map((block) => {
    if (block.type !== 'file') return block
    const isMention = [cwd, madeWorktree].some((folder) => mentionedFile(folder, block.name).uri === block.uri)
    return isMention ? mentionedFile(to, block.name) : block
  })
}

/** A file that is in no commit is not in the worktree, so its mention stays with the original. */
export async function mentionsIn(worktree: string, blocks: PromptBlock[], choices: Choices): Promise<PromptBlock[]> {
  const paths = blocks.flatMap((block) => (block.type === 'file' ? block.name : []))
  const lacking = await call('workspace.lacking', { machine: choices.machine, cwd: worktree, paths })
  return blocks.flatMap((block) =>
    movedMentions([block], choices, block.type === 'file' && lacking.includes(block.name) ? choices.cwd : worktree),
  )
}
