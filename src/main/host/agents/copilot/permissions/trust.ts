/** The terminal program asks before it starts in a folder that is new to it. Over ACP, the folder's hooks run unasked. */
import { join, relative } from 'node:path'
import type { Environment } from '../../../environment'
import { readJsonc } from '../../jsonc'
import { entriesOf } from '../../logs/files'
import { type Fields, fields, records, strings } from '../../logs/json'
import type { FolderTrust } from '../../permissions'
import { locateFolder, type ProjectFolder, upwards } from '../../project-folder'
import { commandOf, settingsShown } from '../../project-runs'
import { isTrusted, userSettings } from './settings'

const settingsFiles = [
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
]
const serverFiles = ['.mcp.json', '.github/mcp.json', '.github/lsp.json']
/** Settings that bring in code, or allow something. */
const powerful = ['enabledPlugins', 'extraKnownMarketplaces', 'allowedUrls']

export async function trust(cwd: string, env: Environment): Promise<FolderTrust> {
  const [folder, settings] = await Promise.all([locateFolder(cwd), userSettings(env)])
  const runs = await Promise.all([runsOf(folder, hookFiles, hooksIn), serversOf(folder)])
  return { folder: folder.repository ?? folder.path, asks: !isTrusted(folder.path, settings, env), runs: runs.flat() }
}

export function serversOf(folder: ProjectFolder): Promise<FolderTrust['runs']> {
  return runsOf(
    folder,
    () => serverFiles,
    (file) => records(Object.values(fields(file.mcpServers ?? file.lspServers ?? file))).map(commandOf),
  )
}

function hookFiles(folder: string): string[] {
  const names = entriesOf(join(folder, '.github/hooks')).map(({ name }) => `.github/hooks/${name}`)
  return [...names.filter((name) => name.endsWith('.json')), ...settingsFiles]
}

/** Copilot takes hooks in its own form and in Claude Code's, which has them in groups. */
function hooksIn(file: Fields): string[] {
  const entries = Object.values(fields(file.hooks)).flatMap(records)
  const hooks = entries.flatMap((entry) => records(entry.hooks ?? [entry]))
  const commands = hooks.flatMap((hook) => {
    const scripts = strings([hook.bash, hook.powershell])
    return scripts.length > 0 ? scripts.map((command) => commandOf({ ...hook, command })) : commandOf(hook)
  })
  return [...commands, ...settingsShown(file, powerful)]
}

async function runsOf(
  { path, checkout = path }: ProjectFolder,
  filesIn: (folder: string) => string[],
  commandsIn: (file: Fields) => string[],
): Promise<FolderTrust['runs']> {
  const files = upwards(path, checkout).flatMap((folder) => filesIn(folder).map((name) => join(folder, name)))
  const runs = files.map(async (file) =>
    commandsIn(await readJsonc(file)).map((command) => ({ file: relative(checkout, file), command })),
  )
  return (await Promise.all(runs)).flat()
}
