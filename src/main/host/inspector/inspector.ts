/** Answers the inspector's calls from the agents' stores. The app runs it in a thread of its own. */
import { setImmediate as breathe } from 'node:timers/promises'
import { foldRows } from '../../../shared/fold'
import { type Digest, digestRows, joinDigests } from '../../../shared/inspector/digest'
import type { Handlers } from '../../../shared/ipc'
import type { FactsUpdate, inspectorCalls } from '../../../shared/ipc/inspector'
import type { Cursor } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { sessionKey } from '../../../shared/session'
import type { LogFile, SessionStore } from '../agents/store'
import { createStores } from '../agents/stores'
import type { Environment } from '../environment'
import { Pass, readInstructions } from './pass'
import { watchPass } from './watch'

export type InspectorCall = keyof typeof inspectorCalls

export function createInspector(
  environment: Environment,
  send: (update: FactsUpdate) => void,
): Handlers<InspectorCall> {
  const stores = createStores(environment)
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
    'inspector.watch'({ id, need, loadedFrom, ...subject }) {
      const key = `${sessionKey(subject)} ${subject.cwd}`
      const earlier = watched
      earlier?.stop.abort()
      const pass = earlier?.key === key ? earlier.pass : new Pass(subject, environment)
      const stop = new AbortController()
      watched = { key, pass, stop }
      if (need) void watchPass(pass, need, loadedFrom, (update) => send({ id, ...update }), stop.signal)
    },

    'inspector.leave'() {
      watched?.stop.abort()
      watched = undefined
      visit.abort()
      visit = new AbortController()
    },

    'inspector.fold': async ({ id }) => (await watchedPass()).ledger.content(id),
    'inspector.injected': async ({ producer }) => (await watchedPass()).ledger.rows.injectedBy(producer),
    'inspector.row': async ({ id }) => (await watchedPass()).row(id),
    'inspector.instructions': (subject) => readInstructions(subject, environment, visit.signal),

    async 'inspector.digest'({ agent, sessionId, before }) {
      const { signal } = visit
      const store = stores.find((candidate) => candidate.agent === agent)
      const file = await store?.locate(sessionId)
      return store && file ? readDigest(store, file, before, signal) : []
    },
  }
}

async function readDigest(
  store: SessionStore,
  file: LogFile,
  from: Cursor | undefined,
  signal: AbortSignal,
): Promise<Digest> {
  const stretches: Digest[] = []
  let cursor = from
  do {
    signal.throwIfAborted()
    const { items, before, end } = await store.page(file, cursor)
    stretches.push(digestRows(foldRows(items), { sessionId: file.sessionId, before: end }))
    cursor = before
    await breathe()
  } while (cursor !== undefined)
  return joinDigests(stretches.reverse())
}
