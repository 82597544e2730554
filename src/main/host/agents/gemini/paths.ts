import { join, resolve } from 'node:path'
import { homeOf } from '../../../paths'
import type { Environment } from '../../environment'

/** The variable stands for the home folder, and not for `.gemini` itself. */
export function geminiHome(environment: Environment): string {
  return resolve(environment.GEMINI_CLI_HOME || homeOf(environment), '.gemini')
}

/** Each has a folder for each project. Inside its sandbox on macOS, Gemini CLI uses the second. */
export function projectRoots(environment: Environment): string[] {
  const home = geminiHome(environment)
  return [join(home, 'tmp'), ...(process.platform === 'darwin' ? [join(home, '../.cache/.gemini/tmp')] : [])]
}
