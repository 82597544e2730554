/** Installs adapters on this machine: from npm, or from what the user's computer has downloaded and sent. */
import type { Emit, Handlers, HostCallName } from '../../../shared/ipc'
import type { Platform } from '../../../shared/ipc/install'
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

const platform: Platform = { os: process.platform, cpu: process.arch }

export class Installer {
  readonly #host: InstallerHost
  readonly #jobs: InstallJobs

  readonly handlers: Handlers<'agents.onPath' | Extract<HostCallName, `install.${string}`>> = {
    'agents.onPath': async ({ programs }) => {
      const environment = await this.#host.environment
      const paths = await Promise.all(programs.map((program) => resolveCommand(program, environment)))
      return programs.filter((_, index) => paths[index])
    },
    'install.plan': ({ agent }) => ({ ...this.#jobs.packageOf(agent), folder: this.#folderOf(agent) }),
    'install.start': ({ agent }) => this.#jobs.start(agent),
    'install.cancel': ({ agent }) => this.#jobs.cancel(agent),
    'install.platform': () => ({ ...platform, libc: process.platform === 'linux' ? libc() : undefined }),
    'install.receive': async ({ agent, ...piece }) => (await import('./parcel')).receive(this.#folderOf(agent), piece),
    'install.unpack': async ({ agent }) => (await import('./parcel')).unpack(this.#folderOf(agent)),
    'install.discard': async ({ agent }) => (await import('./parcel')).discard(this.#folderOf(agent)),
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

  /** Only an agent with a package has one. */
  #folderOf(agent: string): string {
    this.#jobs.packageOf(agent)
    return adapterFolder(this.#host.folder, agent)
  }

  async #install(job: Job): Promise<void> {
    const [{ install }, { download }] = await Promise.all([import('./install'), import('./download')])
    const env = await this.#host.environment
    await install(this.#folderOf(job.agent), (work) => download(job, work, platform, env), job.signal)
  }
}

function libc(): string {
  // It would look up a name for each open socket.
  Object.assign(process.report, { excludeNetwork: true })
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  return header.glibcVersionRuntime ? 'glibc' : 'musl'
}
