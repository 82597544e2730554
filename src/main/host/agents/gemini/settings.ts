/** Gemini CLI's settings files, which may have comments. */
import { dirname, join } from 'node:path'
import type { Environment } from '../../environment'
import { readJsonc } from '../jsonc'
import { type Fields, fields } from '../logs/json'
import { geminiHome } from './paths'

const systemFolders: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
}

export const systemFolder = systemFolders[process.platform] ?? '/etc/gemini-cli'

export function systemFile(env: Environment): string {
  return env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder, 'settings.json')
}

/** From the weakest. A project's settings count only where it is trusted. */
export function readLayers(env: Environment, trustedFolder?: string): Promise<Fields[]> {
  const system = systemFile(env)
  const files = [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
    join(geminiHome(env), 'settings.json'),
    ...(trustedFolder === undefined ? [] : [join(trustedFolder, '.gemini/settings.json')]),
    system,
  ]
  return Promise.all(files.map(readJsonc))
}

/** What each layer that sets it says, from the weakest. `name` has dots between its keys. */
export function valuesOf(layers: Fields[], name: string): unknown[] {
  return layers
    .map((layer) => name.split('.').reduce<unknown>((table, key) => fields(table)[key], layer))
    .filter((value) => value !== undefined)
}
