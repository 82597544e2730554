/**
 * Reads every agent's model calls. What a session gave is kept in memory for as long as it does not change, so a second
 * pass, and one after a cancelled one, reads only the rest. A session that cannot be read hides no other.
 */
import { type Problem, toProblem } from '../../../shared/problem'
import { addDays, calendar, type Quota, type UsageProgress, type UsageReport } from '../../../shared/usage'
import type { Agent } from '../agents/agent'
import type { AgentEnvironments } from '../agents/environment'
import type { StoredSession } from '../agents/source'
import type { SessionUsage, UsageSource } from '../agents/usage'
import { Slices } from '../slices'
import { countOnce, type Counted, latestQuota, type ReadSession, type Spending } from './count'

export interface Request {
  environments: AgentEnvironments
  /** By default, this process's. */
  timeZone?: string
  /** Spares reading what cannot count. The answer may still hold calls of earlier days. */
  since?: string
  agent?: string
}

export interface Reading extends Pick<UsageReport, 'problems'> {
  spending: Spending[]
  quota: Quota[]
}

interface Entry {
  session: StoredSession
  usage?: SessionUsage
  problem?: Problem
}

interface Store {
  agent: string
  source: UsageSource
  /** By id and revision. */
  entries: Map<string, Entry>
  problems: Problem[]
  /** As of the entries that have been read. */
  counted?: Counted & { timeZone?: string }
}

const progressMs = 100

export class UsageReader {
  readonly #agents: readonly Pick<Agent, 'id' | 'usage'>[]
  readonly #stores = new Map<string, { environment: string; store: Store }>()

  constructor(agents: readonly Pick<Agent, 'id' | 'usage'>[]) {
    this.#agents = agents
  }

  /** Gives undefined once `signal` aborts. Calls must not overlap. */
  async read(
    request: Request,
    progress: (progress: UsageProgress) => void,
    signal?: AbortSignal,
  ): Promise<Reading | undefined> {
    const { since, timeZone } = request
    const reading: Reading = { spending: [], quota: [], problems: [] }
    const stores: Store[] = []
    for (const agent of this.#agents.filter(({ id }) => id === (request.agent ?? id))) {
      try {
        const store = await this.#list(agent, request.environments)
        if (store) stores.push(store)
      } catch (error) {
        reading.problems.push({ agent: agent.id, problem: toProblem(error) })
      }
    }

    // A day starts less than a day before it does in UTC.
    await readEntries(stores, since ? Date.parse(addDays(since, -1)) : -Infinity, progress, signal)
    if (signal?.aborted) return undefined
    // A copy can have a later time than its original, which may be in a session that was passed over.
    const inDoubt = stores.filter((store) => since && count(store, timeZone).lastCopy >= since)
    await readEntries(inDoubt, -Infinity, progress, signal)
    if (signal?.aborted) return undefined

    for (const store of stores) {
      const { agent, entries } = store
      reading.spending = reading.spending.concat(count(store, timeZone).spending)
      reading.quota.push(...latestQuota(agent, readIn(entries), Date.now()))
      reading.problems.push(...problemsOf(store).map((problem) => ({ agent, problem })))
    }
    return reading
  }

  async #list({ id, usage }: Pick<Agent, 'id' | 'usage'>, environments: AgentEnvironments): Promise<Store | undefined> {
    const variables = environments[id]
    if (!usage || !variables) return undefined
    const environment = JSON.stringify(variables)
    const known = this.#stores.get(id)
    const store =
      known?.environment === environment
        ? known.store
        : { agent: id, source: await usage(variables), entries: new Map<string, Entry>(), problems: [] }
    this.#stores.set(id, { environment, store })
    return relist(store)
  }
}

async function relist(store: Store): Promise<Store> {
  const { sessions, problems } = await store.source.list()
  const entries = new Map<string, Entry>()
  for (const session of sessions) {
    const key = `${session.sessionId}\0${session.revision}`
    entries.set(key, { session, usage: store.entries.get(key)?.usage })
  }
  if (store.entries.entries().some(([key, { usage }]) => usage && !entries.has(key))) store.counted = undefined
  return Object.assign(store, { entries, problems })
}

async function readEntries(
  stores: Store[],
  writtenSince: number,
  progress: (progress: UsageProgress) => void,
  signal?: AbortSignal,
): Promise<void> {
  const wanted = stores.flatMap((store) =>
    [...store.entries.values()].flatMap((entry) => (entry.session.modifiedAt < writtenSince ? [] : { store, entry })),
  )
  const due = wanted.filter(({ entry }) => !entry.usage && !entry.problem)
  const slices = new Slices()
  let toldAt = performance.now()
  for (const [index, { store, entry }] of due.entries()) {
    if (slices.isOver) await slices.next()
    if (signal?.aborted) return
    if (performance.now() - toldAt >= progressMs) {
      toldAt = performance.now()
      progress({ done: wanted.length - due.length + index, total: wanted.length })
    }
    try {
      entry.usage = await store.source.read(entry.session)
      store.counted = undefined
    } catch (error) {
      entry.problem = toProblem(error)
    }
  }
}

function count(store: Store, timeZone: string | undefined): Counted {
  if (!store.counted || store.counted.timeZone !== timeZone) {
    const sessions = readIn(store.entries)
    store.counted = { ...countOnce(store.agent, sessions, calendar(timeZone)), timeZone }
  }
  return store.counted
}

function readIn(entries: Store['entries']): ReadSession[] {
  return [...entries.values()].flatMap(({ session, usage }) => (usage ? { session, usage } : []))
}

/** The first session that could not be read says why. */
function problemsOf({ entries, problems }: Store): Problem[] {
  const all = [...entries.values()]
  // A session that was deleted since it was listed is not missed.
  const failed = all.flatMap(({ problem }) => (problem && problem.key !== 'logs.gone' ? problem : []))
  const count = failed.length + all.filter(({ usage }) => usage?.partial).length
  const missed: Problem[] = count > 0 ? [{ key: 'usage.unread', values: { count } }, ...failed.slice(0, 1)] : []
  return [...problems.slice(0, 3), ...missed]
}
