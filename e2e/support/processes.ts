import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

/** The commands of the live processes that work in a folder. Only Linux tells. */
export function processesIn(folder: string): string[] {
  const pids = process.platform === 'linux' ? readdirSync('/proc').filter(Number) : []
  return pids.flatMap((pid) => {
    try {
      // One that has ended keeps its folder, but not its command line, while Linux frees its memory.
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder) && readFileSync(`/proc/${pid}/cmdline`).length > 0
        ? `${pid} ${readFileSync(`/proc/${pid}/comm`, 'utf8')}`
        : []
    } catch {
      return []
    }
  })
}

/** Ends the adapters that run in a sandbox as a crash would. */
export function killAdapters(folder: string): void {
  for (const pid of processesIn(folder).map((entry) => Number.parseInt(entry))) {
    try {
      if (readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('-acp')) process.kill(pid, 'SIGKILL')
    } catch {
      // It has ended by itself.
    }
  }
}
