import type { Handlers } from '../../../shared/ipc'
import type { workspaceCalls } from '../../../shared/ipc/workspace'
import type { Environment } from '../environment'
import { OnDemand } from '../threads/on-demand'
import type { Files } from './file-worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import start from './file-worker?nodeWorker'
import { addWorktree, isRepository } from './worktree'

/** The index of a large repository takes tens of megabytes, so it does not outlast its use by long. */
const lingerMs = 120_000

interface Host {
  environment(): Promise<Environment>
}

export function workspaceHandlers({ environment }: Host): Handlers<keyof typeof workspaceCalls> {
  const files = new OnDemand<Files>({ start, environment, lingerMs, crash: { key: 'common.threadCrashed' } })
  return {
    'workspace.findFiles': ({ cwd, text }) => files.call('find', cwd, text),
    'workspace.isRepository': async ({ cwd }) => isRepository(cwd, await environment()),
    'workspace.addWorktree': async ({ cwd }) => addWorktree(cwd, await environment()),
  }
}
