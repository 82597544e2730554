/** Answers the host's calls about live sessions and adapters. */
import { Failure, settle } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import { shellCommand } from '../processes/shell-command'
import { agentStatus, signIn } from '../acp/sign-in'
import { anySession } from '../acp/pool'
import { RecentHistories } from '../acp/recent-histories'
import { cannotRead, listEverywhere, listSessions, readSession, renameSession } from '../acp/stored-sessions'
import { listAgents } from '../agents'
import { unloggedMessages } from '../feed/recovery'
import type { LiveSessions, LiveHost } from './live-sessions'
import { Registry } from './registry'
import { forkSession, preparer } from './starting'

export function createLiveSessions(host: LiveHost): LiveSessions {
  const registry = new Registry(host)
  const { pool, trust, library } = registry
  const agentOf = (id: string) => registry.agentOf(id)

  const histories = new RecentHistories()
  pool.events.on('ready', (agent, { abilities }) => registry.events.emit('abilities', agent, abilities))
  registry.events.on('state', (ref, state) => {
    const record = state?.phase.kind === 'releasing' && !state.fresh && registry.existing(ref)?.record
    if (record && record.position === undefined && !pool.capabilities(ref.agent)?.read) histories.keep(ref, record)
  })

  /** Loading a session to read it would start the agent in its folder, and may write to it. */
  async function read(ref: SessionRef) {
    const agent = agentOf(ref.agent)
    if (pool.capabilities(agent.id)?.read !== false)
      return pool.borrow(agent, (adapter) => readSession(adapter, ref.sessionId), ref.sessionId)
    const session = await host.find(ref)
    const history = session && histories.of(session)
    if (!history) throw cannotRead(agent)
    return history
  }

  /** Some agents load a folder's plugins to list its sessions. */
  async function* trustedOf(agent: string, folders: string[]) {
    for (const cwd of folders) if ('value' in (await settle(() => trust.require(agentOf(agent), cwd)))) yield cwd
  }

  const handlers: LiveSessions['handlers'] = {
    'chat.states': () => registry.states(),
    'chat.prepare': preparer(registry),
    'chat.fork': (request) => forkSession(registry, request, read),
    'chat.connect': (ref) => registry.liveOf(ref).connect(),
    'chat.setOption': ({ id, value, ...ref }) => registry.liveOf(ref).connect({ id, value }),

    'chat.send': ({ id, blocks, at = Date.now(), steer, ...ref }) =>
      registry.liveOf(ref).deliver({ type: 'send', message: { id, blocks, at }, steer }),

    'chat.run': ({ id, steer, ...ref }) => registry.existing(ref)?.deliver({ type: 'run', id, steer }),

    'chat.edit'({ id, editing, blocks, ...ref }) {
      const status = registry.state(ref)?.messages.find((message) => message.id === id)?.status
      registry.existing(ref)?.dispatch({ type: 'edit', id, editing, blocks })
      return status === 'queued' || status === 'paused'
    },

    'chat.withdraw'({ id, ...ref }) {
      const isHeld = () => registry.state(ref)?.messages.some((message) => message.id === id) === true
      const wasHeld = isHeld()
      registry.existing(ref)?.dispatch({ type: 'withdraw', id })
      return wasHeld && !isHeld()
    },

    async 'chat.recover'({ messages, ...ref }) {
      const strays = messages.filter(({ id }) => !registry.existing(ref)?.knows(id))
      return (await unloggedMessages(library, ref, strays)).map(({ id }) => id)
    },

    'chat.answer': ({ id, answer, ...ref }) => registry.existing(ref)?.dispatch({ type: 'answer', id, answer }),
    'chat.stop': (ref) => registry.existing(ref)?.dispatch({ type: 'stop' }),
    'chat.disconnect': (ref) => registry.existing(ref)?.release(),

    'chat.neighbours': (ref) =>
      registry.sharing(ref).flatMap((live) => (live === registry.existing(ref) ? [] : live.ref)),

    async 'chat.force'(ref) {
      const affected = registry.sharing(ref)
      const { adapter } = registry.existing(ref)?.session ?? {}
      const values = { agent: adapter?.agent.name ?? '' }
      await adapter?.abort({ key: 'chat.forced', values, detail: '', remedies: ['reconnect'] })
      await Promise.all(affected.map((live) => live.closed()))
    },

    async 'chat.rename'({ title, ...ref }) {
      const { session } = registry.existing(ref) ?? {}
      if (session?.adapter.isRunning) await renameSession(session.adapter, ref.sessionId, title)
      else await pool.borrow(agentOf(ref.agent), (adapter) => renameSession(adapter, ref.sessionId, title))
      session?.learn({ title })
    },

    async 'chat.handOver'(ref) {
      const agent = agentOf(ref.agent)
      const words = agent.resumeCommand?.(ref.sessionId)
      if (!words) throw new Failure({ key: 'chat.noResumeCommand', values: { agent: agent.name } })
      const cwd = await registry.folderOf(ref)
      await registry.existing(ref)?.release()
      return shellCommand(words, cwd)
    },

    'trust.grant': ({ agent, cwd, shown }) => trust.grant(agentOf(agent), cwd, shown),
    'trust.list': () => trust.list(),

    /** Work that is under way there goes on, and nothing new begins. */
    async 'trust.withdraw'(answer) {
      await trust.withdraw(answer)
      for (const state of registry.states().filter(({ agent, cwd }) => agent === answer.agent && cwd)) {
        if ('value' in (await settle(() => trust.require(agentOf(state.agent), state.cwd)))) continue
        const live = registry.existing(state)
        if (live?.isSpare) await live.release()
        else live?.expire()
      }
    },

    'agents.status': ({ agent }) => agentStatus(agentOf(agent), pool, host),

    'agents.signIn': ({ agent, method, key }) =>
      pool.alone(agentOf(agent), (adapter) => signIn(adapter, method, key), true),

    'agents.traffic': () => pool.traffic.lines(),
  }

  return {
    events: registry.events,
    handlers,
    read,
    states: () => registry.states(),
    record: (ref) => registry.existing(ref)?.record,
    page: async (ref, before) => registry.crashes.correct(ref, await library.page(ref, before)),
    setup: (ref) => registry.released.setup(ref),
    isRunning: (agent) => pool.isRunning(agent),
    // An adapter that has a session may list only that one's folder, and should not be told of any other.
    list: async (agent, scope) => {
      if (agentOf(agent).storeOnly) return []
      return scope && 'known' in scope
        ? pool.borrow(agentOf(agent), (adapter) => listEverywhere(adapter, trustedOf(agent, scope.known)), anySession)
        : pool.borrow(agentOf(agent), (adapter) => listSessions(adapter, scope?.folder))
    },
    releaseOrphans: () => registry.release(({ agent }) => !listAgents(host.settings()).some(({ id }) => id === agent)),
    shutdown: () => registry.shutdown(),
  }
}
