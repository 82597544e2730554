/** Starts adapters when they are needed, shares them as far as each agent allows, and ends them with their last use. */
import { EventEmitter } from 'node:events'
import { Failure, toProblem } from '../../../shared/problem'
import type { Launch } from '../agents/adapter'
import type { Agent } from '../agents/agent'
import { type Capabilities, capabilitiesOf } from './abilities'
import type { Adapter, AdapterOptions } from './adapter'
import { ProcessTrees } from '../processes/trees'
import { environmentOf, findInstalled, findLaunch, type Found, type LaunchHost } from '../processes/launch'
import { limits } from '../limits'
import type { Environment } from '../environment'
import { unlessAborted } from '../waiting'
import { FirstStarts } from './first-starts'
import { Traffic } from './traffic'

export interface Lease {
  adapter: Adapter
  /** With the last lease, resolves once the adapter has ended. */
  release(): Promise<void>
}

interface Entry {
  adapter: Adapter
  /** Sessions with the same key share the adapter. */
  key?: string
  /** The command that it was started by, and its variables. */
  origin: string
  /** It was started for a question, and gets no session. */
  isLent: boolean
  leases: number
}

/** For `borrow`: an adapter that has no session at all. */
export const anySession = Symbol('any session')

export class Pool {
  readonly events = new EventEmitter<{ ready: [agent: string, can: Capabilities] }>()
  readonly traffic = new Traffic()
  readonly trees = new ProcessTrees()
  readonly #host: LaunchHost
  readonly #entries = new Set<Entry>()
  /** Commands whose adapter was too old, and which Rejoin's own copy has stood in for. */
  readonly #passedOver = new Set<string>()
  readonly #capabilities = new Map<string, Capabilities>()
  readonly #firstStarts = new FirstStarts()
  #closed = false

  constructor(host: LaunchHost) {
    this.#host = host
  }

  isRunning(agent: string): boolean {
    return this.#running().some(({ adapter }) => adapter.agent.id === agent)
  }

  /** What the agent's adapter last said that it can do. */
  capabilities(agent: string): Capabilities | undefined {
    return this.#capabilities.get(agent)
  }

  /** What the agent's adapter is started with. */
  environment(agent: Agent): Promise<Environment> {
    return environmentOf(agent, this.#host)
  }

  /** An adapter in which to open a session, with `env` added to its environment. */
  lease(agent: Agent, cwd: string, { env, signal }: { env?: Environment; signal?: AbortSignal } = {}): Promise<Lease> {
    const folder = agent.sharing === 'agent' ? undefined : cwd
    return this.#recentEnough(agent, signal, (found) => {
      const launch = { ...found, env: { ...found.env, ...env } }
      // After a change in Settings, new sessions get a new adapter.
      const key = agent.sharing === 'session' ? undefined : JSON.stringify([agent.id, folder, launch])
      const shared = () => this.#running().find((entry) => key !== undefined && entry.key === key)
      return this.#take(shared, agent, launch, { key, cwd: folder, origin: JSON.stringify(found) })
    })
  }

  /** Lends an adapter for a question. It will not be one that has the session `avoiding` open. */
  async borrow<T>(
    agent: Agent,
    work: (adapter: Adapter) => Promise<T>,
    avoiding: string | typeof anySession = '',
  ): Promise<T> {
    const isFree = ({ adapter, isLent }: Entry) => (avoiding === anySession ? isLent : !adapter.hasOpen(avoiding))
    const lease = await this.#recentEnough(agent, undefined, (launch) => {
      const origin = JSON.stringify(launch)
      const usable = (entry: Entry) => entry.adapter.agent.id === agent.id && entry.origin === origin && isFree(entry)
      return this.#take(() => this.#running().find(usable), agent, launch, { origin, isLent: true })
    })
    const { adapter } = lease
    const isLent = this.#running().some((entry) => entry.adapter === adapter && entry.isLent)
    const linger = () => setTimeout(() => void lease.release(), isLent ? limits.linger : 0).unref()
    try {
      await adapter.ready
      const answer = await work(adapter)
      linger()
      return answer
    } catch (error) {
      // One session that it cannot read says nothing of the next. After any other failure, a new start may help.
      if (['chat.refused', 'chat.sessionGone'].includes(toProblem(error).key)) linger()
      else await lease.release()
      throw error
    }
  }

  /** A new adapter that no session shares. With `opensBrowser`, what it starts is the user's and is left running. */
  async alone<T>(agent: Agent, work: (adapter: Adapter) => Promise<T>, opensBrowser = false): Promise<T> {
    const trees = opensBrowser ? undefined : this.trees
    const lease = await this.#recentEnough(agent, undefined, (launch) =>
      this.#take(() => undefined, agent, launch, { interactive: false, trees }),
    )
    try {
      await lease.adapter.ready
      return await work(lease.adapter)
    } finally {
      await lease.release()
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    await Promise.all([...this.#entries].map(({ adapter }) => adapter.stop()))
  }

  #running(): Entry[] {
    return [...this.#entries].filter(({ adapter }) => adapter.isRunning)
  }

  /** Takes the user's adapter or, if that one turns out to be too old, Rejoin's own copy. */
  async #recentEnough(
    agent: Agent,
    signal: AbortSignal | undefined,
    take: (launch: Launch) => Promise<Lease>,
  ): Promise<Lease> {
    const found = await findLaunch(agent, this.#host)
    const checked = (one: Found) => this.#firstStarts.inTurn(agent.id, signal, () => start(one))
    const start = async ({ source, launch }: Found) => {
      const [lease, { requireVersion }] = await Promise.all([take(launch), import('./version')])
      try {
        requireVersion(agent, source, await unlessAborted(signal, lease.adapter.ready))
        return lease
      } catch (error) {
        await lease.release()
        throw error
      }
    }
    const name = JSON.stringify([found.launch.command, found.launch.args])
    const own = found.source === 'installed' ? undefined : await findInstalled(agent, this.#host)
    if (own && this.#passedOver.has(name)) return checked(own)
    return checked(found).catch((error: unknown) => {
      if (!own || toProblem(error).key !== 'permissions.adapterTooOld') throw error
      this.#passedOver.add(name)
      return checked(own)
    })
  }

  async #take(
    find: () => Entry | undefined,
    agent: Agent,
    found: Launch,
    {
      key,
      origin = '',
      isLent = false,
      ...options
    }: Partial<AdapterOptions & Pick<Entry, 'key' | 'origin' | 'isLent'>>,
  ): Promise<Lease> {
    let entry = find()
    if (!entry) {
      // The SDK is a large module, which start-up does without.
      const [{ Adapter }, launch = found] = await Promise.all([import('./adapter'), agent.prepare?.(found)])
      if (this.#closed) throw new Failure({ key: 'chat.released' })
      const { traffic, trees } = this
      entry = find() ?? {
        adapter: new Adapter({ agent, launch, traffic, trees, interactive: true, ...options }),
        key,
        origin,
        isLent,
        leases: 0,
      }
      // Whoever holds a lease sees the failure.
      entry.adapter.ready.then((info) => this.#learn(agent.id, capabilitiesOf(info))).catch(() => {})
      this.#entries.add(entry)
    }
    const taken = entry
    taken.leases++
    let released: Promise<void> | undefined
    return { adapter: taken.adapter, release: () => (released ??= this.#giveBack(taken)) }
  }

  #learn(agent: string, can: Capabilities): void {
    this.#capabilities.set(agent, can)
    this.events.emit('ready', agent, can)
  }

  async #giveBack(entry: Entry): Promise<void> {
    if (--entry.leases > 0) return
    await entry.adapter.stop()
    this.#entries.delete(entry)
  }
}
