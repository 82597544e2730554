/** Where OpenCode keeps its files. It uses the XDG folders on every system. */
import { join, resolve } from 'node:path'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'

export const dataFolder = (env: Environment) => folder(env, 'XDG_DATA_HOME', '.local/share')
export const configFolder = (env: Environment) => folder(env, 'XDG_CONFIG_HOME', '.config')
export const stateFolder = (env: Environment) => folder(env, 'XDG_STATE_HOME', '.local/state')

export function databaseFile(env: Environment): string {
  return resolve(dataFolder(env), env.OPENCODE_DB || 'opencode.db')
}

function folder(env: Environment, variable: string, usual: string): string {
  return resolve(env[variable] || join(homeOf(env), usual), 'opencode')
}
