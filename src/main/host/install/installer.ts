/** Installs adapters on this machine, from npm. */
import type { Emit, Handlers } from '../../../shared/ipc'
import { thisMachine } from '../../../shared/session'
import { resolveCommand } from '../../commands'
import type { Agent } from '../agents/agent'
import type { Environment } from '../environment'
import { adapterFolder } from './installed'
import { InstallJobs, type Job } from './jobs'

interface InstallerHost {
  folder: string
  emit: Emit
  environment: Promise<Environment>
  packageOf: (agent: string) => Agent['package']
}

export class Installer {
  readonly #host: InstallerHost
  readonly #jobs: InstallJobs

  readonly handlers: Handlers<'agents.onPath' | 'install.plan' | 'install.start' | 'install.cancel'> = {
    'agents.onPath': async ({ programs }) => {
      const environment = await this.#host.environment
      const paths = await Promise.all(programs.map((program) => resolveCommand(program, environment)))
      return programs.filter((_, index) => paths[index])
    },
    'install.plan': ({ agent }) => ({
      ...this.#jobs.packageOf(agent),
      folder: adapterFolder(this.#host.folder, agent),
    }),
    'install.start': ({ agent }) => this.#jobs.start(agent),
    'install.cancel': ({ agent }) => this.#jobs.cancel(agent),
  }

  constructor(host: InstallerHost) {
    this.#host = host
    this.#jobs = new InstallJobs({
      packageOf: host.packageOf,
      onProgress: (agent, progress) => host.emit('install.progress', { machine: thisMachine, agent, ...progress }),
      work: (job) => this.#install(job),
    })
  }

  shutdown(): Promise<void> {
    return this.#jobs.cancelAll()
  }

  async #install(job: Job): Promise<void> {
    const [{ install }, { download }] = await Promise.all([import('./install'), import('./download')])
    const env = await this.#host.environment
    const platform = { os: process.platform, cpu: process.arch }
    await install(adapterFolder(this.#host.folder, job.agent), (work) => download(job, work, platform, env), job.signal)
  }
}
