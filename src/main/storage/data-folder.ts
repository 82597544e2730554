import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '../host/environment'

/** Where Rejoin keeps its own files. It is Electron's default, worked out so that the command line finds it too. */
export function dataFolder(env: Environment = process.env, platform = process.platform): string {
  // Set on a machine that is reached over a link.
  if (env.REJOIN_DATA_FOLDER) return env.REJOIN_DATA_FOLDER
  if (platform === 'win32') return join(env.APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Rejoin')
  const home = env.HOME || homedir()
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', 'Rejoin')
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'Rejoin')
}
