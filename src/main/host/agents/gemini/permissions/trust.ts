/** The terminal program asks about a folder that no rule in `trustedFolders.json` covers. Over ACP nobody is asked. */
import { realpath } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { isWithin } from '../../../../paths'
import type { Environment } from '../../../environment'
import { readJsonc } from '../../jsonc'
import { fields } from '../../logs/json'
import type { FolderTrust } from '../../permissions'
import { locateFolder } from '../../project-folder'
import { commandOf, hookCommands, settingsShown } from '../../project-runs'
import { geminiHome } from '../paths'
import { readLayers, valuesOf } from '../settings'

/** Settings that name a command, bring in code, or allow something. */
const powerful = [
  'tools.allowed',
  'tools.core',
  'tools.discoveryCommand',
  'tools.callCommand',
  'tools.sandbox',
  'mcp.serverCommand',
  'general.defaultApprovalMode',
  'context.includeDirectories',
  'policyPaths',
  'adminPolicyPaths',
]

export async function trust(cwd: string, env: Environment): Promise<FolderTrust> {
  const { path, checkout = path, repository = path } = await locateFolder(cwd)
  const file = join(path, '.gemini/settings.json')
  const [trusted, own] = await Promise.all([isTrusted(path, env), readJsonc(file)])
  const servers = Object.values(fields(own.mcpServers)).map((server) => commandOf(fields(server)))
  const commands = [...hookCommands(own.hooks), ...servers, ...settingsShown(own, powerful)]
  return {
    folder: repository,
    asks: trusted === undefined,
    distrusted: trusted === false,
    runs: commands.map((command) => ({ file: relative(checkout, file), command })),
  }
}

/** Undefined where the user has not said. Of the rules that cover a folder, the one with the longest path counts. */
export async function isTrusted(folder: string, env: Environment): Promise<boolean | undefined> {
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
  if (valuesOf(await readLayers(env), 'security.folderTrust.enabled').at(-1) === false) return true
  const rules = await readJsonc(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(env), 'trustedFolders.json'))
  // Where file names ignore case, Gemini CLI stores them in lower case.
  const fold = (path: string) => (process.platform === 'linux' ? path : path.toLowerCase())
  for (const [path, level] of Object.entries(rules).sort(([a], [b]) => b.length - a.length)) {
    const named = level === 'TRUST_PARENT' ? dirname(path) : path
    if (!isWithin(fold(folder), fold(await realpath(named).catch(() => named)))) continue
    return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT'
  }
  return undefined
}
