/** The window's drafts, on disk. */
import type { Handlers } from '../../shared/ipc'
import { thisMachine } from '../../shared/session'
import type { Mirror } from '../mirror'
import type { UserData } from '../storage/user-data'

export function draftHandlers(data: UserData): Handlers<'drafts.get' | 'drafts.set' | 'drafts.keys'> {
  return {
    'drafts.get': (key) => data.draft(key).value.draft,
    'drafts.set': ({ key, draft }) => (draft ? data.draft(key).set({ key, draft }) : data.draft(key).delete()),
    'drafts.keys': () => data.draftKeys(),
  }
}

/** A log can take a message while the window is gone, which would leave a copy of it in its draft. */
export async function forgettingTaken(data: UserData, { states }: Mirror, work: () => Promise<unknown>): Promise<void> {
  const held = () => {
    const own = states.values().filter(({ machine }) => machine === thisMachine)
    return new Set(own.flatMap(({ messages }) => messages.map(({ id }) => id)))
  }
  const before = held()
  await work()
  const taken = before.difference(held())
  const saves = data.openDrafts().map(async (file) => {
    const { key, draft } = file.value
    if (!draft?.queued.some(({ id }) => taken.has(id))) return
    const queued = draft.queued.filter(({ id }) => !taken.has(id))
    const isEmpty = !draft.text && !draft.comments?.length && draft.attachments.length + queued.length === 0
    await (isEmpty ? file.delete() : file.set({ key, draft: { ...draft, queued } }))
  })
  await Promise.allSettled(saves)
}
