/** Answers the inspector's calls from the agents' sources. The app runs it in a thread of its own. */
import { setImmediate as breathe } from 'node:timers/promises'
import { foldRows } from '../../../shared/fold'
import { type Digest, digestRows, joinDigests } from '../../../shared/inspector/digest'
import type { Instructions } from '../../../shared/inspector/facts'
import type { Handlers, ParsedInput } from '../../../shared/ipc'
import type { FactsUpdate, inspectorCalls } from '../../../shared/ipc/inspector'
import type { Cursor } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { sessionKey } from '../../../shared/session'
import { builtInAgent } from '../agents'
import { agentEnvironment, type CommandSettings } from '../agents/environment'
import type { SessionSource, StoredSession } from '../agents/source'
import type { Environment } from '../environment'
import type { Unsubscribe } from '../rpc'
import { Pass, readInstructions, type Subject } from './pass'
import { watchPass } from './watch'

export type InspectorCall = keyof typeof inspectorCalls

export interface Inspector extends Omit<Handlers<InspectorCall>, 'inspector.watch' | 'inspector.instructions'> {
  'inspector.watch'(input: ParsedInput<'inspector.watch'> & Subject): void | Promise<void>
  'inspector.instructions'(subject: Subject): Promise<Instructions>
  /** Has one listener at a time. */
  onUpdate(listener: (update: FactsUpdate) => void): Unsubscribe
  /** Counts from the next call on. */
  setCommands(settings: CommandSettings): void
}

export function createInspector(inherited: Environment): Inspector {
  let settings: CommandSettings = { commands: {}, customAgents: [] }
  let send: ((update: FactsUpdate) => void) | undefined
  const environmentOf = (agent: string) => agentEnvironment(agent, settings, inherited)
  let visit = new AbortController()
  let watched: { key: string; pass: Pass; stop: AbortController } | undefined

  /** The window may still show facts from a thread that has ended, and ask about them before this one has caught up. */
  async function watchedPass(): Promise<Pass> {
    if (!watched) throw new Failure({ key: 'inspector.gone' })
    const { pass } = watched
    await pass.advance(visit.signal)
    return pass
  }

  return {
    onUpdate(listener) {
      send = listener
      return () => (send = undefined)
    },

    setCommands(next) {
      settings = next
    },

    'inspector.watch'({ id, need, loadedFrom, ...subject }) {
      const environment = environmentOf(subject.agent)
      const key = JSON.stringify([sessionKey(subject), subject.cwd, subject.moves, environment])
      const earlier = watched
      earlier?.stop.abort()
      const pass = earlier?.key === key ? earlier.pass : new Pass(subject, environment)
      const stop = new AbortController()
      watched = { key, pass, stop }
      if (need) void watchPass(pass, need, loadedFrom, (update) => send?.({ id, ...update }), stop.signal)
    },

    'inspector.leave'() {
      watched?.stop.abort()
      watched = undefined
      visit.abort()
      visit = new AbortController()
    },

    'inspector.compaction': async ({ id }) => (await watchedPass()).ledger.content(id),
    'inspector.injected': async ({ producer }) => (await watchedPass()).ledger.rows.injectedBy(producer),
    'inspector.row': async ({ id }) => (await watchedPass()).row(id),
    'inspector.instructions': (subject) => readInstructions(subject, environmentOf(subject.agent), visit.signal),

    async 'inspector.digest'({ agent, sessionId, before }) {
      const { signal } = visit
      const source = await builtInAgent(agent)?.source?.(environmentOf(agent))
      const session = await source?.locate(sessionId)
      return source && session ? readDigest(source, session, before, signal) : []
    },
  }
}

async function readDigest(
  source: SessionSource,
  session: StoredSession,
  from: Cursor | undefined,
  signal: AbortSignal,
): Promise<Digest> {
  const stretches: Digest[] = []
  let cursor = from
  do {
    signal.throwIfAborted()
    const { items, before, end } = await source.page(session, cursor)
    stretches.push(digestRows(foldRows(items), { sessionId: session.sessionId, before: end }))
    cursor = before
    await breathe()
  } while (cursor !== undefined)
  return joinDigests(stretches.reverse())
}
