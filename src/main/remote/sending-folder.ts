import { join } from 'node:path'

/** Holds adapters on their way to other machines. A launch clears what a quit or a crash has left. */
export function sendingFolder(dataFolder: string): string {
  return join(dataFolder, 'remote', 'sending')
}
