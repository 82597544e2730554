/**
 * The terminal program asks whether to trust a folder, and then about each server of a `.mcp.json` that is new to it.
 * The adapter asks neither, and starts them all.
 */
import { join, relative } from 'node:path'
import type { Environment } from '../../../environment'
import { fields, strings } from '../../logs/json'
import type { FolderTrust } from '../../permissions'
import { upwards } from '../../project-folder'
import { commandOf, hookCommands, settingsShown } from '../../project-runs'
import { isOwn, isTrusted, readJson, readSettings, type Settings, storedFor } from './settings'

/** Settings that name a command, bring in code, or allow something. */
const powerful = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'otelHeadersHelper',
  'proxyAuthHelper',
  'env',
  'enabledPlugins',
  'extraKnownMarketplaces',
  'permissions.allow',
  'permissions.additionalDirectories',
  'permissions.defaultMode',
  'sandbox',
]

export async function trust(cwd: string, env: Environment): Promise<FolderTrust> {
  const settings = await readSettings(cwd, env)
  const folder = settings.folder.repository ?? settings.folder.path
  const servers = await serversOf(settings)
  const unapproved = servers.filter(({ name }) => !isApproved(settings, name))
  const own = settings.layers.filter(isOwn).flatMap(({ file, settings: values }) => {
    return [...hookCommands(values.hooks), ...settingsShown(values, powerful)].map((command) => ({ file, command }))
  })
  const trusted = isTrusted(settings)
  const top = settings.folder.checkout ?? folder
  return {
    folder,
    asks: !trusted || unapproved.length > 0,
    runs: (trusted ? unapproved : [...own, ...servers]).map(({ file, command }) => ({
      file: relative(top, file),
      command,
    })),
    approvals: unapproved.map(({ name }) => name),
  }
}

/** The servers of the folder and of all above it. The adapter leaves out only those that a settings file rejects. */
async function serversOf(settings: Settings) {
  const rejected = settings.layers.flatMap((layer) => strings(layer.settings.disabledMcpjsonServers))
  const files = upwards(settings.folder.path).map(async (folder) => {
    const file = join(folder, '.mcp.json')
    const servers = Object.entries(fields((await readJson(file)).mcpServers))
    return servers.map(([name, server]) => ({ name, file, command: commandOf(fields(server)) }))
  })
  return (await Promise.all(files)).flat().filter(({ name }) => !rejected.includes(name))
}

function isApproved(settings: Settings, name: string): boolean {
  const all = answers(settings)
  if (all.some((answer) => strings(answer.disabledMcpjsonServers).includes(name))) return false
  if (all.some((answer) => strings(answer.enabledMcpjsonServers).includes(name))) return true
  return all.findLast((answer) => 'enableAllProjectMcpServers' in answer)?.enableAllProjectMcpServers === true
}

/** Older versions stored the answers about servers in `.claude.json`. */
function answers(settings: Settings) {
  const { path, repository = path } = settings.folder
  return [storedFor(settings, repository), ...settings.layers.map((layer) => layer.settings)]
}
