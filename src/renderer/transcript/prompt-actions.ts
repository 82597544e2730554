/** Using an earlier prompt of the session in view again. */
import { rowsOf } from '../../shared/fold'
import { withImageData } from '../../shared/items'
import { Failure } from '../../shared/problem'
import type { Row, UserRow } from '../../shared/rows'
import { call } from '../app/ipc'
import { show } from '../app/navigation'
import { putDraft } from '../composer/drafts'
import { jumpToEnd } from '../session/jump'
import { loadOlder, useView } from '../session/view'

export async function retryAfter(row: Row): Promise<void> {
  const { ref } = useView.getState()
  const prompt = await lastBefore(row, 'user')
  if (!ref || prompt?.type !== 'user') throw new Failure({ key: 'transcript.nothingToRetry' })
  await call('chat.send', { ...ref, blocks: prompt.blocks })
  jumpToEnd()
}

/** Opens a session that ends just before this prompt, with the prompt in its composer. */
export async function editInFork(prompt: UserRow): Promise<void> {
  const { ref, summary } = useView.getState()
  if (!ref) return
  const [blocks, reply] = await Promise.all([
    withImageData(prompt.blocks, (locator) => call('session.image', { ...ref, locator })),
    lastBefore(prompt, 'message'),
  ])
  const fork = reply && (await call('chat.fork', { ...ref, afterMessage: reply.id }))
  show(fork ? { kind: 'session', ref: fork } : { kind: 'new', agent: ref.agent, cwd: summary?.cwd })
  putDraft(fork ?? 'new', blocks)
}

async function lastBefore({ type, id }: Row, wanted: Row['type']): Promise<Row | undefined> {
  const { ref } = useView.getState()
  for (;;) {
    const view = useView.getState()
    if (view.ref !== ref || view.problem) throw new Failure(view.problem ?? { key: 'transcript.leftSession' })
    const rows = rowsOf(view.transcript)
    const earlier = rows.slice(
      0,
      rows.findIndex((row) => row.type === type && row.id === id),
    )
    const found = earlier.findLast((row) => row.type === wanted && row.parent === undefined)
    if (found || view.before === undefined) return found
    await loadOlder()
  }
}
