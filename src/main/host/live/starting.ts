/** The two ways to a session that did not exist before: a fresh one, and a fork. */
import type { OptionChoice } from '../../../shared/live'
import type { ParsedInput } from '../../../shared/ipc'
import type { HistoryItem } from '../../../shared/items'
import { Failure, settle } from '../../../shared/problem'
import { rowId } from '../../../shared/rows'
import { localRef, type SessionRef, type SessionSetup } from '../../../shared/session'
import { selectOf } from '../acp/options'
import { forkPoint, renameSession } from '../acp/stored-sessions'
import type { AgentSession } from './agent-session'
import { openFork, openNew } from './opening'
import type { Registry } from './registry'
import { setupCategories, setupOf } from './setup'

/** There is one fresh session at a time. */
export function preparer(registry: Registry): (request: ParsedInput<'chat.prepare'>) => Promise<SessionRef> {
  let preparing: AbortController | undefined
  return async ({ agent, cwd, like, options = [] }) => {
    preparing?.abort(new Failure({ key: 'chat.stopped' }))
    const place = registry.placeOf(agent, cwd, (preparing = new AbortController()).signal)
    const earlier = new Set(registry.states().map(({ sessionId }) => sessionId))
    try {
      await registry.makeRoom()
      const opened = await openNew(place, like && (await setupOfSession(registry, like)))
      const { session } = opened
      try {
        await choose(session, [...otherOptions(registry, like, options), ...options])
        place.signal.throwIfAborted()
        return (await registry.adopt(opened, true)).ref
      } catch (error) {
        await session.close()
        throw error
      }
    } finally {
      // Only now, so that a shared adapter is not ended and started again.
      void registry.release(({ fresh, sessionId }) => fresh && earlier.has(sessionId))
    }
  }
}

export async function forkSession(
  registry: Registry,
  { before, title, ...ref }: ParsedInput<'chat.fork'>,
  read: (ref: SessionRef) => Promise<HistoryItem[]>,
): Promise<SessionRef> {
  const { sessionId } = ref
  const place = registry.placeOf(ref.agent, await registry.folderOf(ref))
  const { pool, agent } = place
  const setup = await setupOfSession(registry, ref)
  const point = before && (await pool.borrow(agent, (adapter) => forkPoint(adapter, sessionId, before), sessionId))
  await registry.makeRoom()
  const opened = await openFork(place, { sessionId, setup }, point)
  const { session } = opened
  await choose(session, otherOptions(registry, ref))
  const fork = localRef(agent.id, session.sessionId)
  // A fork that cannot be named is still of use.
  if (title)
    await settle(() => renameSession(session.adapter, fork.sessionId, title).then(() => session.learn({ title })))
  const logEnd = await registry.library.end(fork).catch(() => undefined)
  session.record.position = logEnd
  if (logEnd === undefined) session.record.add(await read(fork).catch(() => []))
  // An adapter can replay a fork's history, which the log has too.
  else session.record.remove(session.record.rows().map(rowId))
  return (await registry.adopt({ ...opened, logEnd }, false)).ref
}

async function setupOfSession(registry: Registry, ref: SessionRef): Promise<SessionSetup> {
  const { session } = registry.existing(ref) ?? {}
  return session ? setupOf(session.facts.options) : registry.released.setup(ref)
}

/** What a connected session has besides its setup, such as Codex's planning, unless it has been `chosen` anew. */
function otherOptions(registry: Registry, ref: SessionRef | undefined, chosen: OptionChoice[] = []): OptionChoice[] {
  const options = (ref && registry.existing(ref)?.session?.facts.options) ?? []
  const settled = [...chosen, ...setupCategories.map((category) => selectOf(options, category))]
  return options.filter(({ id }) => !settled.some((option) => option?.id === id))
}

/** An option may have gone with another model or folder. A mode has to be set, or else the session is of no use. */
async function choose(session: AgentSession, choices: OptionChoice[]): Promise<void> {
  // The model goes first, since it decides which other options there are.
  const ordered = choices.toSorted((a, b) => Number(b.category === 'model') - Number(a.category === 'model'))
  for (const { id, value, category } of ordered) {
    const current = () => session.facts.options.find((option) => option.id === id)
    if (current()?.value === value || (!current() && category !== 'mode')) continue
    const outcome = await settle(() => session.setOption(id, value))
    if (category !== 'mode' || current()?.value === value) continue
    const values = { agent: session.adapter.agent.name, mode: String(value) }
    const detail = 'problem' in outcome ? outcome.problem.detail : undefined
    throw new Failure({ key: 'chat.modeNotSet', values, detail, remedies: ['retry'] })
  }
}
