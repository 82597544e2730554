/** The installs that are under way, at most one for each agent. They are the only network requests that Rejoin makes. */
import type { Emit, Handlers } from '../../../shared/ipc'
import { Failure, messageOf } from '../../../shared/problem'
import { thisMachine } from '../../../shared/session'
import { resolveCommand } from '../../commands'
import type { Agent } from '../agents/agent'
import type { Environment } from '../environment'
import { adapterFolder } from './installed'

interface InstallerHost {
  folder: string
  emit: Emit
  environment: Promise<Environment>
  packageOf: (agent: string) => Agent['package']
}

export class Installer {
  readonly #host: InstallerHost
  readonly #running = new Map<string, { cancel: AbortController; done: Promise<boolean> }>()

  readonly handlers: Handlers<'agents.onPath' | 'install.plan' | 'install.start' | 'install.cancel'> = {
    'agents.onPath': async ({ programs }) => {
      const environment = await this.#host.environment
      const paths = await Promise.all(programs.map((program) => resolveCommand(program, environment)))
      return programs.filter((_, index) => paths[index])
    },
    'install.plan': ({ agent }) => ({ ...this.#package(agent), folder: adapterFolder(this.#host.folder, agent) }),
    'install.start': ({ agent }) => (this.#running.get(agent) ?? this.#start(agent)).done,
    'install.cancel': ({ agent }) => this.#running.get(agent)?.cancel.abort(),
  }

  constructor(host: InstallerHost) {
    this.#host = host
  }

  async shutdown(): Promise<void> {
    for (const { cancel } of this.#running.values()) cancel.abort()
    await Promise.allSettled([...this.#running.values()].map(({ done }) => done))
  }

  #package(agent: string): NonNullable<Agent['package']> {
    const wanted = this.#host.packageOf(agent)
    if (!wanted) throw new Failure({ key: 'desktop.install.unavailable', remedies: ['settings'] })
    return wanted
  }

  #start(agent: string) {
    const cancel = new AbortController()
    const run = { cancel, done: this.#install(agent, cancel.signal).finally(() => this.#running.delete(agent)) }
    this.#running.set(agent, run)
    return run
  }

  async #install(agent: string, signal: AbortSignal): Promise<boolean> {
    const { folder, emit, environment } = this.#host
    const wanted = this.#package(agent)
    const { install } = await import('./install')
    try {
      const onProgress = (bytes: number) => emit('install.progress', { machine: thisMachine, agent, bytes })
      await install({
        target: adapterFolder(folder, agent),
        package: wanted,
        env: await environment,
        signal,
        onProgress,
      })
      return true
    } catch (error) {
      if (signal.aborted) return false
      throw new Failure({ key: 'desktop.install.failed', values: { name: wanted.name }, detail: messageOf(error) })
    }
  }
}
