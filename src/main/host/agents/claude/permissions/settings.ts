/** Claude Code's settings for a folder, layer by layer, and the answers that its terminal program has stored. */
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { homeOf } from '../../../../paths'
import type { Environment } from '../../../environment'
import { agentHome } from '../../logs/files'
import { type Fields, fields, parseFields } from '../../logs/json'
import { locateFolder, type ProjectFolder, readPlainFile, upwards } from '../../project-folder'

export interface Layer {
  source: 'user' | 'project' | 'local' | 'managed'
  file: string
  settings: Fields
}

export interface Settings {
  folder: ProjectFolder
  /** A later one wins. */
  layers: Layer[]
  /** All of `.claude.json`. */
  state: Fields
}

const managedFolders: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

export async function readSettings(cwd: string, env: Environment): Promise<Settings> {
  const folder = await locateFolder(cwd)
  const home = agentHome(env, 'CLAUDE_CONFIG_DIR', '.claude')
  const managed = await managedFiles()
  const layer = async (source: Layer['source'], ...path: string[]) => {
    const file = join(...path)
    return { source, file, settings: await readJson(file) }
  }
  const [state, ...layers] = await Promise.all([
    readJson(join(env.CLAUDE_CONFIG_DIR ? home : homeOf(env), '.claude.json')),
    layer('user', home, 'settings.json'),
    layer('project', folder.path, '.claude', 'settings.json'),
    ...[...new Set([folder.path, folder.repository ?? folder.path])].map((top) =>
      layer('local', top, '.claude', 'settings.local.json'),
    ),
    ...managed.map((file) => layer('managed', file)),
  ])
  // In the home folder, the project's file is the user's.
  const isDistinct = ({ source, file }: Layer) => source !== 'project' || file !== join(home, 'settings.json')
  return { folder, state, layers: layers.filter(isDistinct) }
}

/** A later one wins. */
export async function managedFiles(): Promise<string[]> {
  const managed = managedFolders[process.platform] ?? '/etc/claude-code'
  const dropIns = await readdir(join(managed, 'managed-settings.d')).catch(() => [])
  const names = dropIns.filter((name) => /^[^.].*\.json$/.test(name)).sort()
  return [join(managed, 'managed-settings.json'), ...names.map((name) => join(managed, 'managed-settings.d', name))]
}

/** Whether a layer comes with the folder. */
export function isOwn({ source }: Layer): boolean {
  return source === 'project' || source === 'local'
}

/** What the terminal program has stored about a folder. */
export function storedFor({ state }: Settings, folder: string): Fields {
  const key = process.platform === 'win32' ? folder.replaceAll('\\', '/') : folder
  return fields(fields(state.projects)[key.normalize()])
}

/** An answer covers the folders below it, but not a repository among them. A worktree takes its repository's. */
export function isTrusted(settings: Settings): boolean {
  const { path, checkout, repository = path } = settings.folder
  return [repository, ...upwards(path, checkout)].some(
    (folder) => storedFor(settings, folder).hasTrustDialogAccepted === true,
  )
}

export async function readJson(file: string): Promise<Fields> {
  return fields(parseFields((await readPlainFile(file)) ?? '{}'))
}
