import { Failure } from '../../../../shared/problem'
import { dataFolder } from '../../../storage/data-folder'
import type { AdapterProfile, Launch } from '../adapter'
import { explain } from './errors'
import { installCommand } from './install'
import { installTap } from './tap'

const checkVersion = async (launch: Launch) => (await import('./version')).checkVersion(launch)

export const adapter: AdapterProfile = {
  program: 'dsh',
  installCommand,
  // The process's own folder is the root of its sandbox.
  sharing: 'folder',
  logsMode: true,

  async prepare(launch) {
    const { problem } = await checkVersion(launch)
    if (problem) throw new Failure(problem)
    const profile = launch.args.some((arg) => arg.startsWith('--profile')) ? [] : ['--profile', 'acp']
    // Without the tap, replies arrive a step at a time.
    const patch = await installTap(dataFolder(launch.env)).catch(() => undefined)
    const args = [...launch.args, ...profile, ...(patch ? ['--patch', patch] : [])]
    return { ...launch, args, sidePipe: patch !== undefined }
  },

  /** A key can also be in dsh's own credential store, which Rejoin does not open. */
  status: async (launch) => ({
    ...(await checkVersion(launch)),
    login: launch.env.DEEPSEEK_API_KEY ? 'signed-in' : 'unknown',
  }),

  explain,
  merger: async () => (await import('./merger')).Merger,
}
