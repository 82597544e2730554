/** Starts adapters when they are needed, shares them as far as each agent allows, and ends them with their last use. */
import { Failure, toProblem } from '../../../shared/problem'
import type { Launch } from '../agents/adapter'
import type { Agent } from '../agents/agent'
import type { Adapter, AdapterOptions } from './adapter'
import { ProcessTrees } from '../processes/trees'
import { environmentOf, findInstalled, findLaunch, type Found, type LaunchHost } from '../processes/launch'
import { limits } from '../limits'
import type { Environment } from '../environment'
import { unlessAborted } from '../waiting'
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
  leases: number
}

export class Pool {
  readonly traffic = new Traffic()
  readonly trees = new ProcessTrees()
  readonly #host: LaunchHost
  readonly #entries = new Set<Entry>()
  /** Commands whose adapter was too old, and which Rejoin's own copy has stood in for. */
  readonly #passedOver = new Set<string>()
  #closed = false

  constructor(host: LaunchHost) {
    this.#host = host
  }

  isRunning(agent: string): boolean {
    return this.#running().some(({ adapter }) => adapter.agent.id === agent)
  }

  /** What the agent's adapter is started with. */
  environment(agent: Agent): Promise<Environment> {
    return environmentOf(agent, this.#host)
  }

  /** An adapter in which to open a session, with `env` added to its environment. It may not be `ready` yet. */
  lease(agent: Agent, cwd: string, { env, signal }: { env?: Environment; signal?: AbortSignal } = {}): Promise<Lease> {
    const folder = agent.sharing === 'agent' ? undefined : cwd
    return this.#recentEnough(agent, signal, (found) => {
      const launch = { ...found, env: { ...found.env, ...env } }
      // After a change in Settings, new sessions get a new adapter.
      const key = agent.sharing === 'session' ? undefined : JSON.stringify([agent.id, folder, launch])
      const shared = () => this.#running().find((entry) => key !== undefined && entry.key === key)
      return this.#take(shared, agent, launch, { key, cwd: folder })
    })
  }

  /** Lends an adapter for a question. It will not be one that has the session `avoiding` open. */
  async borrow<T>(agent: Agent, work: (adapter: Adapter) => Promise<T>, avoiding = ''): Promise<T> {
    const usable = ({ adapter }: Entry) => adapter.agent.id === agent.id && !adapter.hasOpen(avoiding)
    const isNew = !this.#running().some(usable)
    const lease = await this.#recentEnough(agent, undefined, (launch) =>
      this.#take(() => this.#running().find(usable), agent, launch, {}),
    )
    try {
      await lease.adapter.ready
      const answer = await work(lease.adapter)
      setTimeout(() => void lease.release(), isNew ? limits.linger : 0).unref()
      return answer
    } catch (error) {
      await lease.release()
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
    if (!agent.package) return take(found.launch)
    const checked = async ({ source, launch }: Found) => {
      const [lease, { requireVersion }] = await Promise.all([take(launch), import('./version')])
      try {
        requireVersion(agent, source, await (signal ? unlessAborted(signal, lease.adapter.ready) : lease.adapter.ready))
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
    { key, ...options }: Partial<AdapterOptions> & { key?: string },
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
        leases: 0,
      }
      // Whoever holds a lease sees the failure.
      entry.adapter.ready.catch(() => {})
      this.#entries.add(entry)
    }
    const taken = entry
    taken.leases++
    let released: Promise<void> | undefined
    return { adapter: taken.adapter, release: () => (released ??= this.#giveBack(taken)) }
  }

  async #giveBack(entry: Entry): Promise<void> {
    if (--entry.leases > 0) return
    await entry.adapter.stop()
    this.#entries.delete(entry)
  }
}
