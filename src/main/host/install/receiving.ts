/** Takes in the adapters that the user's computer sends over one link. What is left of them goes with the link. */
import type { Handlers } from '../../../shared/ipc'
import type { parcelCalls } from '../../../shared/ipc/install'
import { Failure } from '../../../shared/problem'
import { packageOf } from '../agents'
import type { HostParts } from '../parts'
import { adapterFolder } from './installed'

export function receivingHandlers({
  folder,
  closing,
}: Pick<HostParts, 'folder' | 'closing'>): Handlers<keyof typeof parcelCalls> {
  const begun = new Set<string>()
  const parcels = () => import('./parcel')

  function targetOf(agent: string): string {
    if (!packageOf(agent)) throw new Failure({ key: 'desktop.install.unavailable' })
    return adapterFolder(folder, agent)
  }

  async function discard({ agent }: { agent: string }): Promise<void> {
    if (begun.delete(agent)) await (await parcels()).discard(targetOf(agent))
  }

  closing.addEventListener('abort', () => void Promise.allSettled([...begun].map((agent) => discard({ agent }))))
  return {
    'install.platform': () => ({ os: process.platform, cpu: process.arch, libc: libc() }),
    async 'install.receive'({ agent, ...piece }) {
      await (await parcels()).receive(targetOf(agent), piece)
      begun.add(agent)
      if (closing.aborted) await discard({ agent })
    },
    'install.unpack': async ({ agent }) => (await parcels()).unpack(targetOf(agent)),
    'install.discard': discard,
  }
}

function libc(): string | undefined {
  if (process.platform !== 'linux') return undefined
  // It would look up a name for each open socket.
  Object.assign(process.report, { excludeNetwork: true })
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  return header.glibcVersionRuntime ? 'glibc' : 'musl'
}
