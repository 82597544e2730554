/** Codex's settings for a folder, layer by layer, and what the user has told it about that folder. */
import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { homeOf } from '../../../../paths'
import type { Environment } from '../../../environment'
import { agentHome } from '../../logs/files'
import { type Fields, fields, string, strings } from '../../logs/json'
import { isCheckout, locateFolder, upwards } from '../../project-folder'
import { accountPolicy, devicePolicy, type Layer, readLayer } from './layers'

export interface Config {
  /** The folder with no link in it. */
  path: string
  /** The top of its project, and the folder for which the terminal program would store an answer. */
  root: string
  trustedAs: string
  /** Undefined until the user has answered. */
  level: string | undefined
  /** Outside any repository, and without settings of its own. The terminal program does not ask about such a folder. */
  isBare: boolean
  /** The folder's own layers, whether or not they count. */
  own: Layer[]
  /** Those of an organisation's account. */
  account: Layer[]
  /** The layers that count once the session may start. A later one wins. */
  layers: Layer[]
  requirements: Fields
}

/** `since` is a time before Codex was started. */
export async function readConfig(cwd: string, env: Environment, since = Date.now()): Promise<Config> {
  const named = agentHome(env, 'CODEX_HOME', '.codex')
  const isWindows = process.platform === 'win32'
  const system = isWindows ? join(env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex'
  const [{ path, checkout, repository }, home, machine, user, managed, required, account, device] = await Promise.all([
    locateFolder(cwd),
    realpath(named).catch(() => named),
    readLayer(join(system, 'config.toml')),
    readLayer(join(named, 'config.toml')),
    readLayer(join(isWindows ? named : system, 'managed_config.toml')),
    readLayer(join(system, 'requirements.toml')),
    accountPolicy(named, since),
    devicePolicy(homeOf(env)),
  ])
  const global = [machine, user, managed, ...device.settings]
  const markers = strings(latest(global, (config) => config.project_root_markers) ?? ['.git'])
  const has = (folder: string, marker: string) =>
    marker === '.git' ? isCheckout(folder) : existsSync(join(folder, marker))
  const marked = upwards(path).find((folder) => markers.some((marker) => has(folder, marker)))
  const root = marked ?? path
  const levelOf = (folder: string) =>
    [folder, root, repository ?? root].map((key) => latest(global, (config) => storedLevel(config, key))).find(Boolean)

  const folders = upwards(path, root)
    .reverse()
    .filter((folder) => join(folder, '.codex') !== home && existsSync(join(folder, '.codex')))
  const own = await Promise.all(folders.map((folder) => readLayer(join(folder, '.codex', 'config.toml'))))
  const level = levelOf(path)
  // An answer in Rejoin stands for the one that is missing.
  const counts = (folder = path) => (levelOf(folder) ?? (level ? 'untrusted' : 'trusted')) === 'trusted'
  const counted = own.filter((_, index) => counts(folders[index]))
  const requirements = [required, ...account.requirements, ...device.requirements]
  return {
    path,
    root,
    trustedAs: repository ?? root,
    level,
    isBare: !checkout && !marked && own.length === 0,
    own,
    account: account.settings,
    layers: [machine, ...account.settings, user, ...counted, managed, ...device.settings],
    requirements: Object.fromEntries(requirements.flatMap(({ config = {} }) => Object.entries(config))),
  }
}

/** The value from the last layer that has one. */
export function latest<T>(layers: Layer[], pick: (config: Fields) => T | undefined): T | undefined {
  return layers.map(({ config = {} }) => pick(config)).findLast((value) => value !== undefined)
}

function storedLevel(config: Fields, folder: string): string | undefined {
  const fold = (path: string) => (process.platform === 'win32' ? path.replace(/^\\\\\?\\/, '').toLowerCase() : path)
  const [, project] = Object.entries(fields(config.projects)).find(([key]) => fold(key) === fold(folder)) ?? []
  return string(fields(project).trust_level)
}
