/** OpenCode's settings, as far as they are in files and variables. An organisation's come from its server. */
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'
import { type Fields, fields } from '../logs/json'
import { locateFolder, type ProjectFolder, readPlainFile, upwards } from '../project-folder'
import { configFolder } from './places'

const managedFolders: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/opencode',
  win32: 'C:\\ProgramData\\opencode',
}

export interface Config {
  folder: ProjectFolder
  /** Those that exist. A later one wins. */
  layers: { file: string; settings: Fields; isProject: boolean }[]
  /** Where it looks for plugins, tools and agents. */
  extensions: { folder: string; isProject: boolean }[]
}

export async function readConfig(cwd: string, env: Environment): Promise<Config> {
  const folder = await locateFolder(cwd)
  const [user, home] = [configFolder(env), join(homeOf(env), '.opencode')]
  const project = /^(1|true)$/i.test(env.OPENCODE_DISABLE_PROJECT_CONFIG ?? '')
    ? []
    : upwards(folder.path, folder.checkout)
  const own = project.map((each) => join(each, '.opencode')).filter((each) => each !== home)
  const last = [home, ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])]
  const layers = [
    await readLayers([join(user, 'config.json'), ...filesIn([user]), env.OPENCODE_CONFIG ?? ''], false),
    await readLayers(filesIn([...project.toReversed(), ...own]), true),
    await readLayers(filesIn(last), false),
    { file: '', settings: settingsIn(env.OPENCODE_CONFIG_CONTENT), isProject: false },
    await readLayers(filesIn([managedFolders[process.platform] ?? '/etc/opencode']), false),
    { file: '', settings: { permission: settingsIn(env.OPENCODE_PERMISSION) }, isProject: false },
  ]
  const extensions = [user, ...own, ...last].map((each) => ({ folder: each, isProject: own.includes(each) }))
  return { folder, layers: layers.flat(), extensions }
}

function filesIn(folders: string[]): string[] {
  return folders.flatMap((folder) => [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')])
}

async function readLayers(files: string[], isProject: boolean): Promise<Config['layers']> {
  const texts = await Promise.all(files.map(readPlainFile))
  return files.flatMap((file, index) => (texts[index] ? { file, settings: settingsIn(texts[index]), isProject } : []))
}

function settingsIn(text = ''): Fields {
  return fields(parse(text, [], { allowTrailingComma: true }))
}
