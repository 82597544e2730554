/** A draft is stored in two records, so that a key press does not write out megabytes of images again. */
import { refOfKey } from '../../shared/session'
import type { Draft } from '../../shared/settings'
import { call } from '../app/ipc'

/** What each second record holds, as far as this window knows. */
const written = new Map<string, unknown[]>()

export async function readDraft(key: string): Promise<Draft> {
  const [typed, rest] = await Promise.all([call('drafts.get', key), call('drafts.get', restKey(key))])
  if (!rest) written.set(key, [])
  return { attachments: [], queued: [], ...rest, text: typed?.text ?? '' }
}

export async function writeDraft(key: string, { text, attachments, queued }: Draft): Promise<void> {
  await Promise.all([
    writeRest(key, { attachments, queued }),
    call('drafts.set', { key, draft: text ? { text } : null }),
  ])
}

/** The keys of the stored drafts whose sessions are gone. */
export async function strayKeys(): Promise<string[]> {
  const keys = new Set((await call('drafts.keys')).map((key) => key.replace(/^\+/, '')))
  const strays = [...keys].map(async (key) => {
    const ref = refOfKey(key)
    return ref && (await call('drafts.isStray', ref)) ? [key] : []
  })
  return (await Promise.all(strays)).flat()
}

async function writeRest(key: string, rest: Omit<Draft, 'text'>): Promise<void> {
  const parts = [...rest.attachments, ...rest.queued]
  const earlier = written.get(key)
  if (earlier?.length === parts.length && parts.every((part, index) => part === earlier[index])) return
  written.delete(key)
  await call('drafts.set', { key: restKey(key), draft: parts.length > 0 ? { ...rest, text: '' } : null })
  written.set(key, parts)
}

/** No session key starts with a plus. */
function restKey(key: string): string {
  return `+${key}`
}
