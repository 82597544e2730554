/**
 * What the user has typed and no agent's log has yet, by session key, or `new` for the new-session screen.
 *
 * - A message is always in the box, on its way to the host, or held there, and all three are stored.
 * - What comes back joins what is in the box and never replaces it. It is never sent again unasked.
 * - After a crash, the log decides whether a message had arrived. Without a log, it comes back.
 */
import { create } from 'zustand'
import type { LiveState } from '../../shared/live'
import { type PromptBlock, textOf } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import { refOfKey, type SessionRef, sessionKey } from '../../shared/session'
import type { Choices, StoredMessage } from '../../shared/draft'
import { useLiveStates } from '../app/live'
import { call } from '../app/ipc'
import { isOnline, useMachines } from '../app/machines'
import { report } from '../app/toasts'
import { focusBox } from './focus'
import { blocksOf, emptyMessage, isEmpty, type Message, merged, messageOf } from './message'
import { readDraft, strayKeys, writeDraft } from './stored-draft'

export interface Draft extends Message {
  /** Out of the box, until the host has answered for them. */
  sending: StoredMessage[]
  /** Another machine may have them, or not. They wait until it can be asked. */
  unconfirmed: (StoredMessage & { to: SessionRef })[]
  /** The box holds a queued message, and what was in it before is put aside. */
  editing?: { id: string; aside: Message }
  /** Of the new-session screen. */
  choices?: Choices
  /** Why the last thing that the user tried here was refused. */
  problem?: Problem
}

export const newSessionKey = 'new'

const saveEveryMs = 200
const emptyDraft: Draft = { ...emptyMessage, sending: [], unconfirmed: [] }
/** What is put aside is stored as a message that was never sent. */
const aside = { id: 'aside', at: Number.MAX_SAFE_INTEGER }

export const useDrafts = create<Record<string, Draft>>(() => ({}))
const loads = new Map<string, Promise<void>>()
const unsaved = new Set<string>()

export function useDraft<T>(key: string, select: (draft: Draft) => T): T {
  return useDrafts((drafts) => select(drafts[key] ?? emptyDraft))
}

export function draftOf(key: string): Draft {
  return useDrafts.getState()[key] ?? emptyDraft
}

/** A fresh session's messages are those of the new-session screen. */
export function draftKeyOf(live: LiveState): string {
  return live.fresh ? newSessionKey : sessionKey(live)
}

export function editDraft(key: string, change: Partial<Draft>): void {
  useDrafts.setState({ [key]: { ...draftOf(key), ...change } })
  if (unsaved.size === 0) setTimeout(saveAll, saveEveryMs)
  unsaved.add(key)
}

export function saveNow(key: string): void {
  unsaved.delete(key)
  save(key).catch(report)
}

/** Runs something that the user asked for, and shows a refusal beside the box. */
export async function attempt(key: string, action: () => Promise<unknown>): Promise<void> {
  editDraft(key, { problem: undefined })
  await action().catch((error: unknown) => editDraft(key, { problem: toProblem(error) }))
}

/** Whether the box has this prompt, and nothing else. */
export function holds(key: string, blocks: readonly PromptBlock[]): boolean {
  const [draft, prompt] = [draftOf(key), messageOf(blocks)]
  const wordsOf = (message: Message) => textOf(blocksOf(message)).trim()
  return wordsOf(draft) === wordsOf(prompt) && draft.attachments.length === prompt.attachments.length
}

/** Adds a prompt to what is in a box, and puts the caret there. Its images must hold their bytes. */
export function putDraft(key: string, blocks: readonly PromptBlock[]): void {
  if (!holds(key, blocks)) editDraft(key, merged(draftOf(key), messageOf(blocks)))
  focusBox(key)
}

export function moveDraft(from: string, to: string): void {
  editDraft(to, merged(draftOf(to), draftOf(from)))
  editDraft(from, emptyMessage)
}

/** Moves the drafts whose sessions are gone to another box, and tells whether there were any. */
export async function takeInStrays(to: string): Promise<boolean> {
  const strays = (await strayKeys()).filter((key) => !useLiveStates.getState()[key])
  await Promise.all([to, ...strays].map(loadDraft))
  const found = strays.filter((key) => !isEmpty(draftOf(key)))
  for (const key of found) moveDraft(key, to)
  return found.length > 0
}

export function loadDraft(key: string): Promise<void> {
  const loading = loads.get(key) ?? restore(key).catch(report)
  loads.set(key, loading)
  return loading
}

async function restore(key: string): Promise<void> {
  const { queued, editing, choices, ...box } = await readDraft(key)
  if (isEmpty(box) && queued.length === 0) return
  // After a reload of the window, the host still has its messages.
  const stillEditing = editing !== undefined && heldFor(key).some(({ id }) => id === editing)
  const putAside = messageOf(queued.find(({ id }) => id === aside.id)?.blocks ?? [])
  const others = queued.filter(({ id }) => id !== editing && id !== aside.id)
  const lost = await neverArrived(key, others)
  // The box goes where the message that it held stood in the queue.
  const place = queued.findIndex(({ id }) => id === editing)
  const isAhead = (message: StoredMessage) => place < 0 || queued.indexOf(message) < place
  const joined = (part: StoredMessage[]) => merged(...part.map(({ blocks }) => messageOf(blocks)))
  const [ahead, behind] = [joined(lost.filter(isAhead)), joined(lost.filter((message) => !isAhead(message)))]
  const now = draftOf(key)
  editDraft(key, {
    ...(stillEditing
      ? { ...merged(box), editing: { id: editing, aside: merged(ahead, behind, putAside, now) } }
      : merged(ahead, box, behind, putAside, now)),
    choices: now.choices ?? choices,
  })
}

async function neverArrived(key: string, messages: StoredMessage[]): Promise<StoredMessage[]> {
  const ref = refOfKey(key) ?? messages.find(({ to }) => to)?.to
  if (!ref || messages.length === 0) return messages
  if (!isOnline(ref.machine) && useMachines.getState().states.has(ref.machine)) {
    editDraft(key, {
      unconfirmed: [...draftOf(key).unconfirmed, ...messages.map((message) => ({ ...message, to: ref }))],
    })
    return []
  }
  const ids = await call('chat.recover', { ...ref, messages }).catch(() => undefined)
  return messages.filter(({ id }) => ids?.includes(id) ?? true)
}

function heldFor(key: string): (StoredMessage & { to: SessionRef })[] {
  return Object.values(useLiveStates.getState())
    .filter((live) => draftKeyOf(live) === key)
    .flatMap(({ messages, machine, agent, sessionId }) =>
      messages
        .filter(({ status }) => status !== 'returned')
        .map(({ id, at, blocks }) => ({ id, at, blocks, to: { machine, agent, sessionId } })),
    )
}

function saveAll(): void {
  for (const key of unsaved) saveNow(key)
}

async function save(key: string): Promise<void> {
  // Saving first would overwrite what an earlier run left.
  await loadDraft(key)
  const { text, comments, attachments, sending, unconfirmed, editing, choices } = draftOf(key)
  const held = heldFor(key)
  const queued = [
    ...held,
    ...[...unconfirmed, ...sending].filter(({ id }) => !held.some((message) => message.id === id)),
  ]
  if (editing && !isEmpty(editing.aside)) queued.push({ ...aside, blocks: blocksOf(editing.aside) })
  await writeDraft(key, { text, comments, attachments, queued, editing: editing?.id, choices })
}

addEventListener('beforeunload', saveAll)
