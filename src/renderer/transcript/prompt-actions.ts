/** Using an earlier prompt of the session in view again. */
import { rowsOf } from '../../shared/fold'
import { type PromptBlock, textOf, withImageData } from '../../shared/items'
import { Failure } from '../../shared/problem'
import type { Row, UserRow } from '../../shared/rows'
import { type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { showSession } from '../app/navigation'
import { draftOf, editDraft, holds, loadDraft, newSessionKey, putDraft } from '../composer/drafts'
import { emptyMessage, isEmpty } from '../composer/message'
import { sendBlocks, to } from '../composer/outbox'
import { startSessionIn } from '../new-session/choices'
import { forkOf } from '../session/fork'
import { jumpToEnd } from '../session/jump'
import { loadOlder, useView } from '../session/view'
import { forkWithFiles } from '../undo/actions'

/** A failed turn is retried once, however often its button is pressed. */
export async function retryAfter(row: Row): Promise<void> {
  const { ref } = useView.getState()
  const prompt = await promptBefore(row)
  if (!ref || !prompt) throw new Failure({ key: 'transcript.nothingToRetry' })
  const blocks = await withImages(ref, prompt)
  jumpToEnd()
  // An earlier try was refused.
  if (holds(sessionKey(ref), blocks)) editDraft(sessionKey(ref), emptyMessage)
  await sendBlocks(sessionKey(ref), blocks, { address: () => to(ref, blocks) }, { id: `retry-${row.id}` })
}

/** Opens a session that ends just before this prompt, with the prompt in its composer. */
export async function editInFork(prompt: UserRow): Promise<void> {
  const { ref, summary } = useView.getState()
  if (ref && summary) await forkWithFiles(ref, prompt, () => forkBefore(prompt, ref, summary))
}

async function forkBefore(prompt: UserRow, ref: SessionRef, summary: SessionSummary): Promise<void> {
  const [blocks, earlier] = await Promise.all([withImages(ref, prompt), promptBefore(prompt)])
  if (!earlier) {
    await loadDraft(newSessionKey)
    if (!isEmpty(draftOf(newSessionKey)) && !holds(newSessionKey, blocks))
      throw new Failure({ key: 'transcript.draftInTheWay' })
    await startSessionIn({
      machine: ref.machine,
      agent: ref.agent,
      cwd: summary.cwd,
      like: ref,
      options: [],
      worktree: false,
    })
    return putDraft(newSessionKey, blocks)
  }
  const text = textOf(prompt.blocks)
  const alike = prompts().filter((other) => textOf(other.blocks) === text)
  const repeats = alike.reverse().findIndex(({ id }) => id === prompt.id)
  const fork = await forkOf(summary, { id: prompt.logId ?? prompt.id, text, repeats: Math.max(0, repeats) })
  showSession(fork)
  putDraft(sessionKey(fork), blocks)
}

function withImages(ref: SessionRef, { blocks }: UserRow): Promise<PromptBlock[]> {
  return withImageData(blocks, (locator) => call('session.image', { ...ref, locator }))
}

function prompts(rows = rowsOf(useView.getState().transcript)): UserRow[] {
  return rows.filter((row) => row.type === 'user').filter(({ parent }) => parent === undefined)
}

async function promptBefore({ type, id }: Row): Promise<UserRow | undefined> {
  const { ref } = useView.getState()
  for (;;) {
    const view = useView.getState()
    if (view.ref !== ref || view.problem) throw new Failure(view.problem ?? { key: 'transcript.leftSession' })
    const rows = rowsOf(view.transcript)
    const index = rows.findIndex((row) => row.type === type && row.id === id)
    const found = prompts(rows.slice(0, index)).at(-1)
    if (found || view.before === undefined) return found
    await loadOlder()
  }
}
