/** Who holds a lock on a file, found without touching the lock: even a brief try could make its owner's own try fail. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { lsof } from '../../processes/running'

const pathsPerCommand = 1000

/** The pid that holds each locked file. Always empty on Windows, which does not tell. */
export async function lockHolders(paths: readonly string[]): Promise<Map<string, number>> {
  if (paths.length === 0 || process.platform === 'win32') return new Map()
  const holderOf = process.platform === 'linux' ? kernelLocks() : await openFiles(paths)
  const holders = new Map<string, number>()
  for (const path of paths) {
    try {
      const pid = holderOf(path)
      if (pid !== undefined) holders.set(path, pid)
    } catch {
      // Owners remove their lock files as they let go.
    }
  }
  return holders
}

function kernelLocks(): (path: string) => number | undefined {
  const locks = readFileSync('/proc/locks', 'latin1').matchAll(/^\d+: \w+ +\w+ +WRITE +(-?\d+) +\w+:\w+:(\d+) /gm)
  // By inode alone, since btrfs and overlay mounts report one device here and another to `stat`.
  const pids = new Map(Array.from(locks, ([, pid, inode]) => [inode, Number(pid)]))
  return (path) =>
    pids.size > 0 ? pids.get(String(statSync(path, { bigint: true, throwIfNoEntry: false })?.ino)) : undefined
}

/** macOS lists no locks, but a lock file is open only in the process that holds it. */
async function openFiles(paths: readonly string[]): Promise<(path: string) => number | undefined> {
  const pids = new Map<string, number>()
  for (const waiting = paths.filter((path) => existsSync(path)); waiting.length > 0;) {
    for (const { path, pid } of await lsof(['--', ...waiting.splice(0, pathsPerCommand)])) pids.set(path, pid)
  }
  return (path) => (pids.size > 0 ? pids.get(realpathSync(path)) : undefined)
}
