/** A queued message is edited in the box. It keeps its place, and what was in the box comes back afterwards. */
import type { LiveState, HeldMessage } from '../../shared/live'
import { refOf, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { withBriefs } from './briefs'
import { withCurrentLines } from './current-lines'
import { attempt, draftOf, editDraft, saveNow } from './drafts'
import { focusBox } from './focus'
import { blocksOf, merged, messageOf } from './message'

export function isWaiting({ status }: HeldMessage): boolean {
  return status === 'queued' || status === 'paused'
}

export function startEditing(live: LiveState, { id, blocks }: HeldMessage): void {
  const key = sessionKey(live)
  void attempt(key, async () => {
    if (draftOf(key).editing || !(await call('chat.edit', { ...refOf(live), id, editing: true }))) return
    const { text, comments, attachments, editing } = draftOf(key)
    if (!editing) editDraft(key, { ...messageOf(blocks), editing: { id, aside: { text, comments, attachments } } })
    focusBox(key)
  })
}

/** A paused message goes now, as the user has pressed Send. */
export function finishEditing(live: LiveState, steer: boolean): void {
  const key = sessionKey(live)
  const edited = draftOf(key)
  const { editing } = edited
  const blocks = blocksOf(edited)
  if (!editing || blocks.length === 0) return
  const message = { ...refOf(live), id: editing.id }
  const goes = steer || live.messages.some(({ id, status }) => id === editing.id && status === 'paused')
  editDraft(key, { ...editing.aside, editing: undefined })
  void attempt(key, async () => {
    // The host has the new words while the sessions and files that they point at are read.
    await call('chat.edit', { ...message, editing: true, blocks })
    const briefed = await withBriefs(await withCurrentLines(live, edited, blocks)).catch(async (error: unknown) => {
      if (await call('chat.withdraw', message)) editDraft(key, merged(edited, draftOf(key)))
      throw error
    })
    const isQueued = await call('chat.edit', { ...message, editing: false, blocks: briefed })
    if (!isQueued) editDraft(key, merged(edited, draftOf(key)))
    saveNow(key)
    if (isQueued && goes) await call('chat.run', { ...message, steer })
  })
}

/** With `remove`, the message goes altogether. */
export function cancelEditing(live: LiveState, remove = false): void {
  const key = sessionKey(live)
  const { editing } = draftOf(key)
  if (!editing) return
  const message = { ...refOf(live), id: editing.id }
  editDraft(key, { ...editing.aside, editing: undefined })
  focusBox(key)
  void attempt(key, () => (remove ? call('chat.withdraw', message) : call('chat.edit', { ...message, editing: false })))
}
