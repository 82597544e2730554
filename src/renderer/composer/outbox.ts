/** Takes messages from a box to the host, and back again if the host returns them. */
import type { LiveState, HeldMessage, Outgoing } from '../../shared/live'
import type { PromptBlock } from '../../shared/items'
import { isLinkDown } from '../../shared/machines'
import { type Problem, settle, toProblem } from '../../shared/problem'
import { refOf, type SessionRef } from '../../shared/session'
import { TaskQueue } from '../../shared/task-queue'
import { useLiveStates } from '../app/live'
import { call } from '../app/ipc'
import { useMachines } from '../app/machines'
import { report } from '../app/toasts'
import { withBriefs } from './briefs'
import { withCurrentLines } from './current-lines'
import { type Draft, draftKeyOf, draftOf, editDraft, loadDraft, saveNow, useDrafts } from './drafts'
import { blocksOf, emptyMessage, merged, type Message, messageOf } from './message'

interface Addressed {
  ref: SessionRef
  blocks: PromptBlock[]
}

export interface Delivery {
  /** Gives the session, and the message as it is to be sent there. */
  address(blocks: PromptBlock[]): Addressed | Promise<Addressed>
  steer?: boolean
  sent?(ref: SessionRef): void
}

/** Messages that are back in a box. A refusal and the session's state can each be the first to say so. */
const givenBack = new Set<string>()

/** By draft, so that no message overtakes one that waits for a session or a file to be read. */
const departures = new Map<string, TaskQueue>()

export function to(ref: SessionRef, blocks: PromptBlock[]): Addressed {
  return { ref: refOf(ref), blocks }
}

/** Empties the box at once, so that the user can type on. */
export function sendDraft(key: string, delivery: Delivery): void {
  const typed = draftOf(key)
  const blocks = blocksOf(typed)
  if (blocks.length === 0) return
  editDraft(key, emptyMessage)
  void sendBlocks(key, blocks, delivery, { typed })
}

/** A message with the id of one that is on its way, or has just arrived, is not sent again. */
export async function sendBlocks(
  key: string,
  blocks: PromptBlock[],
  { address, steer, sent }: Delivery,
  { id = crypto.randomUUID(), typed }: { id?: string; typed?: Message },
): Promise<void> {
  if (draftOf(key).sending.some((other) => other.id === id)) return
  const message = { id, at: Date.now(), blocks }
  const others = () => draftOf(key).sending.filter((other) => other.id !== id)
  givenBack.delete(id)
  editDraft(key, { sending: [...others(), message], problem: undefined })
  saveNow(key)
  try {
    const { ref, blocks: addressed } = await address(blocks)
    const ready = await departuresOf(key).run(async () =>
      withBriefs(typed ? await withCurrentLines(ref, typed, addressed) : addressed),
    )
    if (!draftOf(key).sending.includes(message)) return
    editDraft(key, { sending: draftOf(key).sending.map((other) => (other.id === id ? { ...other, to: ref } : other)) })
    await call('chat.send', { ...ref, ...message, blocks: ready, steer })
    sent?.(ref)
    editDraft(key, { sending: others() })
  } catch (error) {
    const problem = toProblem(error)
    const { sending, unconfirmed } = draftOf(key)
    const ref = problem.key === 'machines.lost' && sending.find((other) => other.id === id)?.to
    if (ref) editDraft(key, { sending: others(), unconfirmed: [...unconfirmed, { ...message, to: ref }] })
    else giveBack(key, [message], problem)
  }
}

function departuresOf(key: string): TaskQueue {
  const queue = departures.get(key) ?? new TaskQueue()
  departures.set(key, queue)
  return queue
}

/** Takes back the messages that have no session to go to yet, or wait for a brief. */
export function stopSending(key: string): void {
  const waiting = draftOf(key).sending.filter((message) => !message.to)
  if (waiting.length > 0) giveBack(key, waiting, undefined)
}

function giveBack(key: string, messages: Outgoing[], problem: Problem | undefined): void {
  const draft = draftOf(key)
  const news = messages.filter(({ id }) => !givenBack.has(id))
  for (const { id } of news) givenBack.add(id)
  const { editing } = draft
  const texts = news.map(({ id, blocks }) => (id === editing?.id ? draft : messageOf(blocks)))
  const editsOn = editing && !news.some(({ id }) => id === editing.id)
  editDraft(key, {
    ...(editsOn
      ? { editing: { ...editing, aside: merged(...texts, editing.aside) } }
      : { ...merged(...texts, editing?.aside ?? draft), editing: undefined }),
    sending: draft.sending.filter(({ id }) => !givenBack.has(id)),
    problem: news.length > 0 ? (problem ?? draft.problem) : draft.problem,
  })
  saveNow(key)
}

async function takeBack(live: LiveState, returned: HeldMessage[]): Promise<void> {
  const key = draftKeyOf(live)
  // While the host still has them, so that loading does not bring them back too.
  await loadDraft(key)
  // Before the box is saved, so that a reload finds each in one place.
  for (const { id } of returned) call('chat.withdraw', { ...refOf(live), id }).catch(report)
  giveBack(key, returned, returned.find(({ problem }) => problem)?.problem)
}

/** A message that was on its way when a link went is never sent again. The next link says whether it arrived. */
async function confirm(key: string, { to: ref, ...message }: Draft['unconfirmed'][number]): Promise<void> {
  const values = { machine: ref.machine }
  const outcome = await settle(() => call('chat.recover', { ...ref, messages: [message] }))
  if ('problem' in outcome && isLinkDown(outcome.problem)) return
  editDraft(key, { unconfirmed: draftOf(key).unconfirmed.filter(({ id }) => id !== message.id) })
  if ('problem' in outcome) giveBack(key, [message], { key: 'machines.maybeSent', values })
  else if (outcome.value.length > 0) giveBack(key, [message], { key: 'machines.notSent', values })
}

function confirmAll(): void {
  const { states } = useMachines.getState()
  for (const [key, { unconfirmed }] of Object.entries(useDrafts.getState())) {
    for (const message of unconfirmed) {
      const { kind = 'removed' } = states.get(message.to.machine) ?? {}
      if (kind === 'online' || kind === 'removed') void confirm(key, message)
    }
  }
}

function followLiveStates(states: Record<string, LiveState>, earlier: Record<string, LiveState>): void {
  for (const key of Object.keys({ ...earlier, ...states })) {
    const [now, before] = [states[key], earlier[key]]
    if (now?.messages === before?.messages) continue
    const returned = now?.messages.filter(({ status }) => status === 'returned') ?? []
    if (now && returned.length > 0) void takeBack(now, returned)
    for (const live of [before, now]) if (live?.messages.length) editDraft(draftKeyOf(live), {})
  }
}

// Sessions that are out of view hold messages too, so this runs for as long as the window does.
followLiveStates(useLiveStates.getState(), {})
useLiveStates.subscribe(followLiveStates)
useMachines.subscribe(({ states }, earlier) => states !== earlier.states && confirmAll())
