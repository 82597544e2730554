/**
 * The three ways to a live session: new, resumed and forked. Each either gives a session that is safe to prompt, or
 * leaves nothing behind. A session that cannot be resumed is never replaced by a new one.
 */
import { stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import type {
  ClientContext,
  NewSessionRequest,
  NewSessionResponse,
  ResumeSessionResponse,
} from '@agentclientprotocol/sdk/unstable'
import type { Cursor, HistoryItem } from '../../../shared/items'
import { Failure, type Problem } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import { type Capabilities, capabilitiesOf } from '../acp/abilities'
import { limits } from '../limits'
import { optionsOf, selectOf } from '../acp/options'
import type { Lease, Pool } from '../acp/pool'
import { readSession } from '../acp/stored-sessions'
import type { Agent } from '../agents/agent'
import type { Earlier, Start } from '../agents/permissions'
import { unlessAborted } from '../waiting'
import { GuardedSession } from './guarded-session'
import type { AgentSession } from './agent-session'
import { restoreModel, setMode } from './setup'

export interface Place {
  pool: Pool
  agent: Agent
  cwd: string
  signal: AbortSignal
  /** Fails unless the agent may start in the folder. */
  admit(): Promise<void>
  /** Begins what the first prompt would otherwise wait for. */
  warm(): void
}

export interface Opened {
  session: AgentSession
  /** Something that the user has to see before the first prompt. */
  caveat?: Problem
  /** Why the session is held to stricter rules than it would be in a terminal. */
  note?: Problem
}

export interface Stored {
  sessionId: string
  setup: SessionSetup
  /** The end of its log. Without one, the history has to come from the agent. */
  position?: Cursor
  /** What an earlier connection showed, for an agent that can give no history. */
  remembered?: HistoryItem[]
}

interface Attempt {
  lease: Lease
  can: Capabilities
  /** What every request that opens a session has. */
  where: Pick<NewSessionRequest, 'cwd' | 'mcpServers' | '_meta'>
  /** Makes the session that is closed again if the attempt fails. */
  adopt(sessionId: string): GuardedSession
}

/** A session that is `like` another gets its options as a fork would. */
export function openNew(place: Place, like?: SessionSetup): Promise<Opened> {
  return attempt(place, like && { ...like, forks: true }, (steps) =>
    create(steps, (peer) => peer.request('session/new', steps.where)),
  )
}

export function openFork(place: Place, { sessionId, setup }: Stored, cursorId?: string): Promise<Opened> {
  return attempt(place, { ...setup, forks: true }, async (steps) => {
    if (!steps.can.abilities.fork) throw new Failure({ key: 'chat.cannotFork', values: { agent: place.agent.name } })
    const request = { sessionId, cursorId, ...steps.where }
    return create(steps, (peer) => peer.request('session/fork', request))
  })
}

export function openStored(place: Place, { sessionId, setup, position, remembered }: Stored): Promise<Opened> {
  return attempt(place, { ...setup, forks: false, sessionId }, async ({ lease: { adapter }, can, where, adopt }) => {
    if (!can.resume && !can.load) throw new Failure({ key: 'chat.cannotResume', values: { agent: place.agent.name } })
    const loads = can.load && (position === undefined || !can.resume)
    const unseen = position === undefined && !loads
    const history = unseen && (can.read ? await readSession(adapter, sessionId) : remembered)
    const session = adopt(sessionId)
    if (history) session.record.add(history)
    // A load replays the whole session, which is of use only where there is no log.
    session.record.position = position
    session.transcriber.replaying = loads && position === undefined
    await adapter.listen(sessionId, session)
    const request = { sessionId, ...where }
    const answer = await adapter.ask<ResumeSessionResponse | null>(
      (peer) => (loads ? peer.request('session/load', request) : peer.request('session/resume', request)),
      limits.open,
    )
    session.record.add(session.transcriber.place(session.transcriber.calls.abandon(true)))
    session.transcriber.replaying = false
    session.learn({ options: optionsOf(answer ?? {}), background: [] })
    return session
  })
}

/** Some adapters would go ahead in a folder that is gone. */
export async function requireFolder(cwd: string): Promise<void> {
  const found = isAbsolute(cwd) ? await stat(cwd).catch(() => undefined) : undefined
  if (found?.isDirectory()) return
  throw new Failure({ key: 'chat.folderMissing', values: { folder: cwd }, remedies: ['locate-folder'] })
}

async function create({ lease, adopt }: Attempt, question: (peer: ClientContext) => Promise<NewSessionResponse>) {
  return lease.adapter.create(question, (answer) => {
    const session = adopt(answer.sessionId)
    session.learn({ options: optionsOf(answer) })
    return session
  })
}

/** An agent that says nothing of its permissions keeps its own mode for a new session, and else the earlier one. */
async function setUp(session: GuardedSession, start: Start | undefined, earlier: Earlier | undefined): Promise<Opened> {
  session.withhold(start?.withheld ?? [])
  // The modes on offer depend on the model.
  const caveat = earlier && (await restoreModel(session, earlier))
  const { value: own, choices = [] } = selectOf(session.facts.options, 'mode') ?? {}
  const offered = choices.map(({ value }) => value)
  const choice = (await start?.choose(own, offered)) ?? (earlier && { mode: earlier.mode, note: undefined })
  const gaveWay = choice && (await setMode(session, choice.mode))
  const note = choice?.note ?? gaveWay
  return { session, caveat, note: note && { ...note, values: { agent: session.adapter.agent.name, ...note.values } } }
}

async function attempt(
  { pool, agent, cwd, signal, admit, warm }: Place,
  earlier: Earlier | undefined,
  open: (steps: Attempt) => Promise<GuardedSession>,
): Promise<Opened> {
  await requireFolder(cwd)
  await admit()
  warm()
  const permissions = await agent.permissions?.()
  const start = await permissions?.start?.(cwd, await pool.environment(agent), earlier)
  signal.throwIfAborted()
  const lease = await pool.lease(agent, cwd, { env: start?.env, signal })
  let session: GuardedSession | undefined
  const opening = lease.adapter.ready.then(async (info) => {
    signal.throwIfAborted()
    const can = capabilitiesOf(info)
    const adopt = (sessionId: string) => {
      session = new GuardedSession(lease, can, sessionId)
      session.learn({ cwd, abilities: can.abilities })
      return session
    }
    // No servers of Rejoin's own: the agent loads the user's, as it does in a terminal.
    const where = { cwd: start?.cwd ?? cwd, mcpServers: [], _meta: start?.meta }
    const opened = await setUp(await open({ lease, can, where, adopt }), start, earlier)
    // The answer can have been withdrawn meanwhile.
    await admit()
    return opened
  })
  try {
    return await unlessAborted(signal, opening)
  } catch (error) {
    // In a shared adapter, a session can still open after the user gave up on it.
    const closeLate = () => session?.close()
    void opening.then(closeLate, closeLate)
    await (signal.aborted ? lease.release() : (session?.close() ?? lease.release()))
    throw error
  }
}
