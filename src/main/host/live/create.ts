/** Keeps the channels by session, and answers the window's calls with them. */
import { EventEmitter } from 'node:events'
import { withImageData } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { localRef, type SessionKey, sessionKey, type SessionRef } from '../../../shared/session'
import { capabilitiesOf } from '../acp/abilities'
import type { Adapter } from '../acp/adapter'
import { limits } from '../limits'
import { Pool } from '../acp/pool'
import { shellCommand } from '../processes/shell-command'
import { agentStatus, signIn } from '../acp/sign-in'
import { forkPoint, listSessions, readSession } from '../acp/stored-sessions'
import { findAgent } from '../agents'
import { findLaunch } from '../processes/launch'
import { Trust } from '../trust/trust'
import { Channel } from './channel'
import type { ChannelEvents, Channels, ChannelsHost } from './channels'
import { type Opened, openFork, openNew, requireFolder } from './opening'
import { Released } from './released'
import { setupOf } from './setup'

export function createChannels(host: ChannelsHost): Channels {
  const events = new EventEmitter<ChannelEvents>()
  const pool = new Pool(host)
  const channels = new Map<SessionKey, Channel>()
  const released = new Released(host)
  const trust = new Trust(host.trusted, async (agent) => (await findLaunch(agent, host)).launch.env)
  const quitting = new AbortController()
  let preparing: AbortController | undefined

  const agentOf = (id: string) => findAgent(id, host.settings())
  const existing = (ref: SessionRef) => channels.get(sessionKey(ref))

  function channelOf(ref: SessionRef, fresh = false): Channel {
    const channel =
      existing(ref) ?? new Channel({ host, pool, events, folderOf, released, trust, makeRoom, drop }, ref, fresh)
    channels.set(sessionKey(ref), channel)
    return channel
  }

  function drop(channel: Channel): void {
    if (existing(channel.ref) !== channel) return
    channels.delete(sessionKey(channel.ref))
    events.emit('state', channel.ref, null)
  }

  async function makeRoom(newcomer?: SessionRef): Promise<void> {
    const others = [...channels.values()].filter((channel) => {
      return channel.session ?? (channel.state.phase.kind === 'connecting' && channel.ref !== newcomer)
    })
    const excess = others.length + 1 - limits.attachedSessions
    if (excess <= 0) return
    const spare = others.filter(({ isSpare }) => isSpare).sort((a, b) => a.activeAt - b.activeAt)
    if (spare.length < excess) throw new Failure({ key: 'chat.tooMany', values: { limit: limits.attachedSessions } })
    await Promise.all(spare.slice(0, excess).map((channel) => channel.release(true)))
  }

  function adopt(opened: Opened, fresh: boolean): SessionRef {
    const { adapter, sessionId } = opened.session
    const channel = channelOf(localRef(adapter.agent.id, sessionId), fresh)
    channel.adopt(opened)
    return channel.ref
  }

  async function folderOf(ref: SessionRef): Promise<string> {
    const cwd = (await host.find(ref))?.cwd ?? (existing(ref)?.state.cwd || released.get(ref)?.cwd)
    const values = { agent: agentOf(ref.agent).name }
    if (!cwd) throw new Failure({ key: cwd === undefined ? 'chat.sessionGone' : 'chat.noFolder', values })
    await requireFolder(cwd)
    return cwd
  }

  function sharing(ref: SessionRef): Channel[] {
    const adapter = existing(ref)?.session?.adapter
    return [...channels.values()].filter(({ session }) => adapter && session?.adapter === adapter)
  }

  const read = (ref: SessionRef) =>
    pool.borrow(agentOf(ref.agent), (adapter) => readSession(adapter, ref.sessionId), ref.sessionId)

  const states = () => [...channels.values()].map(({ state }) => state).filter(({ cwd }) => cwd)

  const handlers: Channels['handlers'] = {
    'chat.states': states,

    async 'chat.prepare'({ agent, cwd }) {
      preparing?.abort(new Failure({ key: 'chat.stopped' }))
      const signal = AbortSignal.any([quitting.signal, (preparing = new AbortController()).signal])
      const previous = [...channels.values()].filter(({ state }) => state.fresh)
      try {
        await makeRoom()
        return adopt(
          await openNew({ pool, agent: agentOf(agent), cwd, signal, admit: () => trust.require(agentOf(agent), cwd) }),
          true,
        )
      } finally {
        // Only now, so that a shared adapter is not ended and started again.
        for (const channel of previous) if (channel.state.fresh) void channel.release()
      }
    },

    'chat.connect': (ref) => channelOf(ref).connect(),

    async 'chat.send'({ blocks, steer, ...ref }) {
      const complete = await withImageData(blocks, (locator) => host.library.image(ref, locator))
      await channelOf(ref).send(complete, steer)
    },

    'chat.withdraw'({ id, ...ref }) {
      const { queue = [], unsent } = existing(ref)?.state ?? {}
      existing(ref)?.dispatch({ type: 'withdraw', id })
      return [...queue, unsent].some((message) => message?.id === id)
    },

    'chat.answer': ({ id, answer, ...ref }) => existing(ref)?.dispatch({ type: 'answered', id, answer }),
    'chat.setOption': ({ id, value, ...ref }) => channelOf(ref).setOption(id, value),
    'chat.stop': (ref) => existing(ref)?.stop(),
    'chat.disconnect': (ref) => existing(ref)?.release(),
    'chat.neighbours': (ref) => sharing(ref).flatMap((channel) => (channel === existing(ref) ? [] : channel.ref)),

    async 'chat.force'(ref) {
      const affected = sharing(ref)
      const values = { agent: agentOf(ref.agent).name }
      await existing(ref)?.session?.adapter.abort({ key: 'chat.forced', values, detail: '', remedies: ['reconnect'] })
      await Promise.all(affected.map((channel) => channel.settled()))
    },

    async 'chat.rename'({ title, ...ref }) {
      const agent = agentOf(ref.agent)
      async function rename(adapter: Adapter): Promise<void> {
        const { abilities } = capabilitiesOf(await adapter.ready)
        if (!abilities.rename) throw new Failure({ key: 'chat.cannotRename', values: { agent: agent.name } })
        await adapter.ask((peer) => peer.request('session/set_title', { sessionId: ref.sessionId, title }))
      }
      const session = existing(ref)?.session
      await (session ? rename(session.adapter) : pool.borrow(agent, rename))
      session?.learn({ title })
    },

    async 'chat.fork'({ afterMessage, ...ref }) {
      const { sessionId } = ref
      const agent = agentOf(ref.agent)
      const cwd = await folderOf(ref)
      const source = existing(ref)?.session
      const setup = source ? setupOf(source.facts.options) : await released.setup(ref)
      const point =
        afterMessage && (await pool.borrow(agent, (adapter) => forkPoint(adapter, sessionId, afterMessage), sessionId))
      await makeRoom()
      const opened = await openFork(
        { pool, agent, cwd, signal: quitting.signal, admit: () => trust.require(agent, cwd) },
        { sessionId, setup },
        point,
      )
      const fork = localRef(agent.id, opened.session.sessionId)
      const { record } = opened.session
      record.position = await host.library.end(fork).catch(() => undefined)
      if (record.position === undefined) record.add(await read(fork).catch(() => []))
      return adopt(opened, false)
    },

    async 'chat.handOver'(ref) {
      const agent = agentOf(ref.agent)
      const words = agent.resumeCommand?.(ref.sessionId)
      if (!words) throw new Failure({ key: 'chat.noResumeCommand', values: { agent: agent.name } })
      const cwd = await folderOf(ref)
      await existing(ref)?.release()
      return shellCommand(words, cwd)
    },

    'trust.grant': ({ agent, cwd }) => trust.grant(agentOf(agent), cwd),
    'trust.list': () => trust.list(),
    'trust.withdraw': (answer) => trust.withdraw(answer),

    'agents.status': ({ agent }) => agentStatus(agentOf(agent), pool, host),

    'agents.signIn': ({ agent, method, key }) =>
      pool.alone(agentOf(agent), (adapter) => signIn(adapter, method, key), true),

    'agents.traffic': () => pool.traffic.lines(),
  }

  return {
    events,
    handlers,
    states,
    read,
    record: (ref) => existing(ref)?.record,
    setup: (ref) => released.setup(ref),
    isRunning: (agent) => pool.isRunning(agent),
    list: async (agent) => pool.borrow(agentOf(agent), listSessions),
    async shutdown() {
      quitting.abort(new Failure({ key: 'chat.released' }))
      await Promise.all([...channels.values()].map((channel) => channel.release()))
      await pool.close()
    },
  }
}
