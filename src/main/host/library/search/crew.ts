/** Shares long work between the library's thread and helpers on the other cores, which end soon after it. */
import { availableParallelism } from 'node:os'
import { setImmediate as breathe } from 'node:timers/promises'
import type { Environment } from '../../environment'
import { batches } from '../../pacing'
import type { Client } from '../../rpc'
import type { Target } from '../read-all'
import type { Helper } from './helper'

export type HelperClient = Pick<Client<Helper>, 'call'> & { end(): Promise<void> }

export interface CrewOptions {
  /** `ended` is for a helper that dies. */
  startHelper(ended: () => void): Promise<HelperClient>
  helpers: number
  /** Fewer sessions are done before a helper would have started. */
  fewestSessions: number
  sessionsAtOnce: number
}

/** One batch's work, in either place. Where a helper fails, it is done here. */
interface Work<T, Result> {
  here(batch: T[]): Promise<Result>
  there(helper: HelperClient, batch: T[]): Promise<Result>
}

/** Long enough for the next key press. */
const lingerMs = 5000
const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 768 }

const usual: CrewOptions = {
  helpers: Math.min(availableParallelism() - 1, 3),
  fewestSessions: 150,
  sessionsAtOnce: 16,
  async startHelper(ended) {
    const [{ default: createWorker }, { Thread }] = await Promise.all([
      import('./helper-thread?nodeWorker'),
      import('../../threads/thread'),
    ])
    return new Thread<Helper>(createWorker({ resourceLimits }), { key: 'common.threadCrashed' }, ended)
  },
}

export class Crew {
  readonly #environmentOf: (agent: string) => Environment
  readonly #options: CrewOptions
  readonly #helpers = new Set<Promise<HelperClient>>()
  #jobs = 0
  #linger?: NodeJS.Timeout

  constructor(environmentOf: (agent: string) => Environment, options?: Partial<CrewOptions>) {
    this.#environmentOf = environmentOf
    this.#options = { ...usual, ...options }
  }

  /** The targets in batches, which are begun in order. A batch that `signal` stops rejects. */
  share<T extends Target, Result>(
    targets: readonly T[],
    work: Work<T, Result>,
    signal: AbortSignal,
  ): { batch: T[]; result: Promise<Result> }[] {
    const { sessionsAtOnce } = this.#options
    const all = Array.from(batches(targets, sessionsAtOnce), (batch) => ({ batch, ...Promise.withResolvers<Result>() }))
    const queue = all.values()

    /** The thread is given up for each batch, or a run of quick ones would leave helpers and pages unanswered. */
    async function take(run: (batch: T[]) => Promise<Result>): Promise<void> {
      for (const { batch, promise, resolve, reject } of queue) {
        promise.catch(() => {})
        if (signal.aborted) reject(signal.reason)
        else await Promise.all([run(batch).then(resolve, reject), breathe()])
      }
    }

    if (!signal.aborted) {
      this.#employ(targets, (helper) => {
        const run = (batch: T[]) => work.there(helper, batch).catch(() => work.here(batch))
        // With a second batch in hand, it does not wait while this thread is busy.
        return Promise.all([take(run), take(run)])
      })
    }
    void take(work.here)
    return all.map(({ batch, promise }) => ({ batch, result: promise }))
  }

  /** For work that is likely to come. */
  prepare(targets: readonly Target[]): void {
    this.#employ(targets, async () => {})
  }

  async end(): Promise<void> {
    const helpers = [...this.#helpers]
    this.#helpers.clear()
    await Promise.allSettled(helpers.map(async (starting) => (await starting).end()))
  }

  #employ(targets: readonly Target[], work: (helper: HelperClient) => Promise<unknown>): void {
    if (targets.length < this.#options.fewestSessions) return
    const help = async (starting: Promise<HelperClient>): Promise<void> => {
      const helper = await starting
      for (const [agent, { identity }] of new Map(targets.map(({ agent: id, source }) => [id, source]))) {
        await helper.call('open', agent, { ...this.#environmentOf(agent) }, identity)
      }
      await work(helper)
    }
    clearTimeout(this.#linger)
    this.#jobs++
    void Promise.allSettled(this.#start().map(help)).then(() => {
      if (--this.#jobs === 0) this.#linger = setTimeout(() => void this.end(), lingerMs).unref()
    })
  }

  #start(): Promise<HelperClient>[] {
    while (this.#helpers.size < this.#options.helpers) {
      const starting = this.#options.startHelper(() => this.#helpers.delete(starting))
      this.#helpers.add(starting)
    }
    return [...this.#helpers]
  }
}
