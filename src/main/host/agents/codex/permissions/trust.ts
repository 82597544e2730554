/** The terminal program asks about a project that the user has not decided on. The adapter takes it for trusted. */
import { readdir } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import type { Environment } from '../../../environment'
import { fields, parseFields } from '../../logs/json'
import type { FolderTrust } from '../../permissions'
import { readPlainFile } from '../../project-folder'
import { commandOf, hookCommands, settingsShown } from '../../project-runs'
import { readConfig } from './config'
import type { Layer } from './layers'

/** Settings that bring in code, or allow something. */
const powerful = [
  'approval_policy',
  'approvals_reviewer',
  'sandbox_mode',
  'sandbox_workspace_write',
  'default_permissions',
  'permissions',
  'shell_environment_policy',
  'plugins',
]

/** A folder that the user has called untrusted raises no question: Codex leaves out all of its settings. */
export async function trust(cwd: string, env: Environment): Promise<FolderTrust> {
  const { root, trustedAs, level, isBare, own } = await readConfig(cwd, env)
  const asks = level === undefined && !isBare
  const runs = asks ? (await Promise.all(own.map(runsOf))).flat() : []
  return {
    folder: trustedAs,
    asks,
    distrusted: level === 'untrusted',
    runs: runs.map(({ file, command }) => ({ file: relative(root, file), command })),
  }
}

async function runsOf({ file, config }: Layer): Promise<FolderTrust['runs']> {
  const [hooksFile, rulesFolder] = [join(dirname(file), 'hooks.json'), join(dirname(file), 'rules')]
  const hooks = parseFields((await readPlainFile(hooksFile)) ?? '')?.hooks
  const rules = (await readdir(rulesFolder).catch(() => [])).filter((name) => name.endsWith('.rules'))
  // What cannot be worded is shown as it is written.
  const asWritten = [...(config ? [] : [file]), ...rules.map((name) => join(rulesFolder, name))]
  const commands = [
    ...Object.values(fields(config?.mcp_servers)).map((server) => commandOf(fields(server))),
    ...hookCommands(config?.hooks),
    ...settingsShown(config ?? {}, powerful),
  ]
  return [
    ...commands.map((command) => ({ file, command })),
    ...hookCommands(hooks).map((command) => ({ file: hooksFile, command })),
    ...(await Promise.all(asWritten.map(async (path) => ({ file: path, command: (await readPlainFile(path)) ?? '' })))),
  ]
}
