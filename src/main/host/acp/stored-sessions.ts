/** Questions about an agent's stored sessions. None of them opens a session. */
import type { SessionNotification } from '@agentclientprotocol/sdk/unstable'
import type { NamedPrompt } from '../../../shared/ipc/chat'
import { type HistoryItem, type PromptBlock } from '../../../shared/items'
import { oneLine } from '../../../shared/printable'
import { Failure, settle } from '../../../shared/problem'
import { localRef, type SessionSummary } from '../../../shared/session'
import { titleWithoutBrief } from '../../../shared/session-mention'
import { fields, records, string, time } from '../agents/logs/json'
import { findPrompt } from '../feed/prompts'
import { capabilitiesOf } from './abilities'
import type { Adapter } from './adapter'
import { limits } from '../limits'
import { ItemRecord } from './record'
import { Transcriber } from './transcriber'

/**
 * Some agents list only the folder that they are asked about, or else the one that they run in. Unless an agent
 * names several, it is asked about each of the `folders` too.
 */
export async function listEverywhere(adapter: Adapter, folders: AsyncIterable<string>): Promise<SessionSummary[]> {
  const unscoped = await settle(() => listSessions(adapter))
  if ('problem' in unscoped && unscoped.problem.key !== 'chat.refused') throw new Failure(unscoped.problem)
  const lists = 'value' in unscoped ? [unscoped.value] : []
  if (new Set(lists.flat().map(({ cwd }) => cwd)).size > 1) return lists.flat()
  for await (const cwd of folders) {
    const outcome = await settle(() => listSessions(adapter, cwd))
    if ('value' in outcome) lists.push(outcome.value)
    // It may refuse a folder that is gone.
    else if (!['chat.refused', 'chat.sessionGone'].includes(outcome.problem.key)) throw new Failure(outcome.problem)
  }
  if ('problem' in unscoped && lists.length === 0) throw new Failure(unscoped.problem)
  return [...new Map(lists.flat().map((session) => [session.sessionId, session])).values()]
}

export async function listSessions(adapter: Adapter, folder?: string): Promise<SessionSummary[]> {
  const { id: agent, name } = adapter.agent
  if (!capabilitiesOf(await adapter.ready).list) throw new Failure({ key: 'chat.cannotList', values: { agent: name } })
  const sessions = new Map<string, SessionSummary>()
  // A page can be empty and still not be the last. Only a cursor that comes round again means no progress.
  const cursors = new Set<string | undefined>()
  for (let cursor: string | undefined; !cursors.has(cursor);) {
    cursors.add(cursor)
    const page = await adapter.ask((peer) => peer.request('session/list', { cursor, cwd: folder }))
    for (const row of records(page.sessions)) {
      const [sessionId, cwd = '', title] = [row.sessionId, row.cwd, row.title].map(string)
      const updatedAt = time(row.updatedAt) ?? 0
      if (sessionId)
        sessions.set(sessionId, {
          ...localRef(agent, sessionId),
          cwd,
          title: oneLine(title && titleWithoutBrief(title)) || undefined,
          updatedAt,
        })
    }
    cursor = page.nextCursor ?? undefined
  }
  return [...sessions.values()]
}

export async function readSession(adapter: Adapter, sessionId: string): Promise<HistoryItem[]> {
  const transcriber = new Transcriber(adapter.agent)
  transcriber.replaying = true
  const record = new ItemRecord()
  await replay(adapter, sessionId, (notification) => record.add(transcriber.update(notification)))
  return record.items
}

export async function renameSession(adapter: Adapter, sessionId: string, title: string): Promise<void> {
  const { abilities } = capabilitiesOf(await adapter.ready)
  if (!abilities.rename) throw new Failure({ key: 'chat.cannotRename', values: { agent: adapter.agent.name } })
  await adapter.ask((peer) => peer.request('session/set_title', { sessionId, title }))
}

/** The place exactly before a prompt, if the agent can cut the session there. */
export async function forkPoint(adapter: Adapter, sessionId: string, prompt: NamedPrompt): Promise<string> {
  const transcriber = new Transcriber(adapter.agent)
  transcriber.replaying = true
  const prompts = new Map<string, PromptBlock[]>()
  const points = new Map<string, string>()
  await replay(adapter, sessionId, (notification) => {
    const { update } = notification
    if (notification.sessionId !== sessionId) return
    for (const item of transcriber.update(notification)) if (item.type === 'user') prompts.set(item.id, item.blocks)
    if (update.sessionUpdate !== 'cursor_update' || !update.capabilities?.fork) return
    const { type, position, messageId } = fields(update.anchor)
    if (type === 'user_message' && position === 'before') points.set(String(messageId), update.cursorId)
  })
  const { agent, launch } = adapter
  const point =
    points.get(findPrompt(prompt, prompts) ?? '') ?? (await agent.forkPoint?.(sessionId, prompt.id, launch.env))
  if (point === undefined) throw new Failure({ key: 'chat.noForkPoint', values: { agent: agent.name } })
  return point
}

export function cannotRead({ name }: { name: string }): Failure {
  return new Failure({ key: 'chat.cannotRead', values: { agent: name }, remedies: ['connect'] })
}

async function replay(adapter: Adapter, sessionId: string, update: (notification: SessionNotification) => void) {
  if (!capabilitiesOf(await adapter.ready).read) throw cannotRead(adapter.agent)
  const listener = { update }
  await adapter.listen(sessionId, listener)
  try {
    await adapter.ask((peer) => peer.request('_session/read', { sessionId }), limits.open)
  } finally {
    adapter.forget(listener)
  }
}
