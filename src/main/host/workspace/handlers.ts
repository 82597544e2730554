import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Handlers } from '../../../shared/ipc'
import type { workspaceCalls } from '../../../shared/ipc/workspace'
import { homeOf } from '../../paths'
import type { HostParts } from '../parts'
import { OnDemand } from '../threads/on-demand'
import { worktreeHandlers } from '../worktrees/handlers'
import type { Files } from './file-worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import start from './file-worker?nodeWorker'
import { listFolders, receiveFile } from './from-afar'

/** The index of a large repository takes tens of megabytes, so it does not outlast its use by long. */
const lingerMs = 120_000

export function workspaceHandlers(host: HostParts): Handlers<keyof typeof workspaceCalls> {
  const { environment } = host
  const files = new OnDemand<Files>({ start, environment, lingerMs, crash: { key: 'common.threadCrashed' } })
  return {
    'workspace.findFiles': ({ cwd, text }) => files.call('find', cwd, text),
    'workspace.lacking': ({ cwd, paths }) => paths.filter((path) => !existsSync(join(cwd, path))),
    'workspace.folders': async ({ path }) => listFolders(path, homeOf(await environment())),
    'workspace.receive': ({ name, data }) => receiveFile(join(host.folder, 'attachments'), name, data),
    ...worktreeHandlers(host),
  }
}
