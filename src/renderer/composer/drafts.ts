/**
 * What the user has typed and no agent has taken yet, by session key, or `new` for the new-session screen.
 *
 * - A message is always in the box, on its way, or in a channel's queue, and all three are stored.
 * - What comes back (refused, unsent, left in a queue by a crash) joins what is in the box and never replaces it.
 * - Where a crash leaves doubt whether a message was sent, it comes back. It is never sent again unasked.
 */
import { create } from 'zustand'
import type { ChannelState } from '../../shared/channel'
import type { PromptBlock } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import { refOf, sessionKey, type SessionRef } from '../../shared/session'
import { useChannels } from '../app/channels'
import { call } from '../app/ipc'
import { report } from '../app/toasts'
import { focusBox } from './focus'
import { blocksOf, emptyMessage, isEmpty, type Message, merged, messageOf } from './message'
import { readDraft, strayKeys, writeDraft } from './stored-draft'

interface Draft extends Message {
  /** Out of the box, and not yet with the agent. */
  sending: PromptBlock[][]
  /** Why the last thing that the user tried here was refused. */
  problem?: Problem
}

type Deliver = (blocks: PromptBlock[]) => Promise<void>

const saveEveryMs = 200
const emptyDraft: Draft = { ...emptyMessage, sending: [] }

const useDrafts = create<Record<string, Draft>>(() => ({}))
const loads = new Map<string, Promise<void>>()
const deliveries = new Map<string, Promise<void>>()
const unsaved = new Set<string>()

export function useDraft<T>(key: string, select: (draft: Draft) => T): T {
  return useDrafts((drafts) => select(drafts[key] ?? emptyDraft))
}

export function draftOf(key: string): Draft {
  return useDrafts.getState()[key] ?? emptyDraft
}

export function editDraft(key: string, change: Partial<Draft>): void {
  useDrafts.setState({ [key]: { ...draftOf(key), ...change } })
  if (unsaved.size === 0) setTimeout(saveAll, saveEveryMs)
  unsaved.add(key)
}

/** Runs something that the user asked for, and shows a refusal beside the box. */
export async function attempt(key: string, action: () => Promise<unknown>): Promise<void> {
  editDraft(key, { problem: undefined })
  await action().catch((error: unknown) => editDraft(key, { problem: toProblem(error) }))
}

/** Adds a prompt to what is in a box, and puts the caret there. Its images must hold their bytes. */
export function putDraft(to: SessionRef | 'new', blocks: readonly PromptBlock[]): void {
  const key = to === 'new' ? to : sessionKey(to)
  editDraft(key, merged(draftOf(key), messageOf(blocks)))
  focusBox(key)
}

export function moveDraft(from: string, to: string): void {
  editDraft(to, merged(draftOf(to), draftOf(from)))
  editDraft(from, emptyMessage)
}

/** Moves the drafts whose sessions are gone to another box, and tells whether there were any. */
export async function takeInStrays(to: string): Promise<boolean> {
  const strays = (await strayKeys()).filter((key) => !useChannels.getState()[key])
  await Promise.all([to, ...strays].map(loadDraft))
  const found = strays.filter((key) => !isEmpty(draftOf(key)))
  for (const key of found) moveDraft(key, to)
  return found.length > 0
}

/** Empties the box at once, so that the user can type on. Messages are delivered in the order of sending. */
export function sendDraft(key: string, deliver: Deliver): void {
  const blocks = blocksOf(draftOf(key))
  if (blocks.length === 0) return
  editDraft(key, emptyMessage)
  sendBlocks(key, blocks, deliver)
}

export function sendBlocks(key: string, blocks: PromptBlock[], deliver: Deliver): void {
  editDraft(key, { sending: [...draftOf(key).sending, blocks], problem: undefined })
  const run = async () => {
    if (!draftOf(key).sending.includes(blocks)) return
    try {
      await deliver(blocks)
      editDraft(key, { sending: draftOf(key).sending.filter((other) => other !== blocks) })
    } catch (error) {
      // Later messages may build on this one, so they come back with it.
      giveBack(key, draftOf(key).sending)
      editDraft(key, { sending: [], problem: toProblem(error) })
    }
  }
  deliveries.set(key, (deliveries.get(key) ?? Promise.resolve()).then(run))
}

export function loadDraft(key: string): Promise<void> {
  const loading = loads.get(key) ?? restore(key).catch(report)
  loads.set(key, loading)
  return loading
}

async function restore(key: string): Promise<void> {
  const stored = await readDraft(key)
  if (isEmpty(stored) && stored.queued.length === 0) return
  // After a reload of the window, the channel still has its queue.
  const { queue = [], unsent } = useChannels.getState()[key] ?? {}
  const held = new Set([...queue, ...(unsent ? [unsent] : [])].map(({ blocks }) => fingerprint(blocks)))
  const lost = stored.queued.filter((blocks) => !held.has(fingerprint(blocks)))
  editDraft(key, merged(...lost.map(messageOf), stored, draftOf(key)))
}

function fingerprint(blocks: PromptBlock[]): string {
  return `${blocks.length} ${messageOf(blocks).text}`
}

function giveBack(key: string, messages: PromptBlock[][]): void {
  editDraft(key, merged(...messages.map(messageOf), draftOf(key)))
}

function queuedIn(channel: ChannelState | undefined): PromptBlock[][] {
  return channel?.queue.map(({ blocks }) => blocks) ?? []
}

function saveAll(): void {
  for (const key of unsaved) save(key).catch(report)
  unsaved.clear()
}

async function save(key: string): Promise<void> {
  // Saving first would overwrite what an earlier run left.
  await loadDraft(key)
  const { text, attachments, sending } = draftOf(key)
  const queued = [...queuedIn(useChannels.getState()[key]), ...sending]
  await writeDraft(key, { text, attachments, queued })
}

function followChannels(channels: Record<string, ChannelState>, earlier: Record<string, ChannelState>): void {
  for (const key of Object.keys({ ...earlier, ...channels })) {
    const [now, before] = [channels[key], earlier[key]]
    if (!now && before?.queue.length) giveBack(key, queuedIn(before))
    else if (queueIds(now) !== queueIds(before)) editDraft(key, {})
    if (now?.unsent && now.unsent.id !== before?.unsent?.id) {
      giveBack(key, [now.unsent.blocks])
      call('chat.withdraw', { ...refOf(now), id: now.unsent.id }).catch(report)
    }
  }
}

function queueIds(channel: ChannelState | undefined): string {
  return channel?.queue.map(({ id }) => id).join() ?? ''
}

// Sessions that are out of view have queues too, so this runs for as long as the window does.
followChannels(useChannels.getState(), {})
useChannels.subscribe(followChannels)
addEventListener('beforeunload', saveAll)
