/**
 * A draft is stored in two records, so that a key press does not write out megabytes of images again.
 * All text is in the first, so a crash cannot catch it half way between the box and the queue.
 */
import { refOfKey } from '../../shared/session'
import type { Draft, StoredMessage } from '../../shared/draft'
import { call } from '../app/ipc'
import { isOnline } from '../app/machines'
import type { Message } from './message'

/** What each second record holds, as far as this window knows. */
const written = new Map<string, unknown[]>()

export async function readDraft(key: string): Promise<Draft & Message> {
  const [typed, rest] = await Promise.all([call('drafts.get', key), call('drafts.get', restKey(key))])
  if (!rest) written.set(key, [])
  const halves = Map.groupBy([...(typed?.queued ?? []), ...(rest?.queued ?? [])], ({ id }) => id)
  const queued = [...halves.values()].flatMap((parts) =>
    parts.slice(0, 1).map((first) => ({ ...first, blocks: parts.flatMap(({ blocks }) => blocks) })),
  )
  return { text: '', ...typed, comments: typed?.comments ?? [], attachments: rest?.attachments ?? [], queued }
}

export async function writeDraft(key: string, { attachments, queued, ...others }: Draft & Message): Promise<void> {
  const half = (isText: boolean): StoredMessage[] =>
    queued.map((message) => ({ ...message, blocks: message.blocks.filter(({ type }) => (type === 'text') === isText) }))
  const isEmpty = !others.text && others.comments.length + attachments.length + queued.length === 0
  await Promise.all([
    writeRest(key, { attachments, queued: half(false).filter(({ blocks }) => blocks.length > 0) }),
    call('drafts.set', { key, draft: isEmpty ? null : { ...others, queued: half(true) } }),
  ])
}

/** The keys of the stored drafts whose sessions are gone. */
export async function strayKeys(): Promise<string[]> {
  const keys = new Set((await call('drafts.keys')).map((key) => key.replace(/^\+/, '')))
  const strays = [...keys].map(async (key) => {
    const ref = refOfKey(key)
    return ref && isOnline(ref.machine) && (await call('session.isGone', ref)) ? [key] : []
  })
  return (await Promise.all(strays)).flat()
}

async function writeRest(key: string, rest: Pick<Draft, 'attachments' | 'queued'>): Promise<void> {
  const parts = [...rest.attachments, ...rest.queued.flatMap(({ id, blocks }) => [id, ...blocks])]
  const earlier = written.get(key)
  if (earlier?.length === parts.length && parts.every((part, index) => part === earlier[index])) return
  written.set(key, parts)
  await call('drafts.set', { key: restKey(key), draft: parts.length > 0 ? { ...rest, text: '' } : null }).catch(
    (error: unknown) => {
      written.delete(key)
      throw error
    },
  )
}

/** No session key starts with a plus. */
function restKey(key: string): string {
  return `+${key}`
}
