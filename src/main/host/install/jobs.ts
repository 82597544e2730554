/** A machine's installs that are under way, at most one for each agent. */
import type { InstallProgress } from '../../../shared/ipc/install'
import { blaming, Failure } from '../../../shared/problem'
import type { Agent } from '../agents/agent'

export interface Job {
  agent: string
  package: NonNullable<Agent['package']>
  signal: AbortSignal
  onProgress: (progress: InstallProgress) => void
}

interface Options {
  packageOf: (agent: string) => Agent['package']
  onProgress: (agent: string, progress: InstallProgress) => void
  work: (job: Job) => Promise<void>
}

export class InstallJobs {
  readonly #options: Options
  readonly #running = new Map<string, { cancel: AbortController; done: Promise<boolean> }>()

  constructor(options: Options) {
    this.#options = options
  }

  packageOf(agent: string): Job['package'] {
    const wanted = this.#options.packageOf(agent)
    if (!wanted) throw new Failure({ key: 'desktop.install.unavailable', remedies: ['settings'] })
    return wanted
  }

  /** Joins the one under way, if there is one. False if it was cancelled. */
  start(agent: string): Promise<boolean> {
    const known = this.#running.get(agent)
    if (known) return known.done
    const cancel = new AbortController()
    const done = this.#run(agent, cancel.signal).finally(() => this.#running.delete(agent))
    this.#running.set(agent, { cancel, done })
    return done
  }

  cancel(agent: string): void {
    this.#running.get(agent)?.cancel.abort()
  }

  async cancelAll(): Promise<void> {
    for (const { cancel } of this.#running.values()) cancel.abort()
    await Promise.allSettled([...this.#running.values()].map(({ done }) => done))
  }

  async #run(agent: string, signal: AbortSignal): Promise<boolean> {
    const { work, onProgress } = this.#options
    const wanted = this.packageOf(agent)
    try {
      const job: Job = { agent, package: wanted, signal, onProgress: (progress) => onProgress(agent, progress) }
      await blaming({ key: 'desktop.install.failed', values: { name: wanted.name } }, work(job))
      return true
    } catch (error) {
      if (signal.aborted) return false
      throw error
    }
  }
}
