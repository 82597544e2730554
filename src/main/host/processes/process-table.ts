/** The machine's live processes, as far as it takes to tell who descends from whom. */
import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import { windowsProgram } from '../../commands'
import { procStat } from './proc-stat'

export interface ProcessRow {
  pid: number
  parent: number
  /** Windows has no process groups, so there each process is a group of its own. */
  group: number
  /** In the system's own units. A pid is reused, so only the two together name a process. */
  started: number
}

const windowsListing =
  'Get-CimInstance Win32_Process | ? CreationDate | % { "$($_.ProcessId) $($_.ParentProcessId) $($_.ProcessId) R $($_.CreationDate.ToFileTimeUtc())" }'

/**
 * Linux reads each process once, unless `isOfInterest`: looking often then costs next to nothing.
 * So, as on Windows, a row may name a parent that has died, and whose pid is now another's.
 */
export function processTable(): (isOfInterest: (row: ProcessRow) => boolean) => Promise<ProcessRow[]> {
  if (process.platform === 'win32') return windowsTable
  if (process.platform !== 'linux') return psTable
  let rows = new Map<string, ProcessRow | undefined>()
  return async (isOfInterest) => {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
    rows = new Map(
      pids.map((pid) => {
        const row = rows.get(pid)
        return [pid, row && !isOfInterest(row) ? row : readRow(Number(pid))]
      }),
    )
    return [...rows.values()].filter((row) => row !== undefined)
  }
}

function readRow(pid: number): ProcessRow | undefined {
  const stat = procStat(pid)
  return stat && { pid, parent: stat.parent, group: stat.group, started: stat.startTicks }
}

export async function psTable(): Promise<ProcessRow[]> {
  const env = { LC_ALL: 'C', TZ: 'UTC' }
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,lstart='], { env })
  return liveRows(stdout, (time) => Date.parse(`${time} UTC`))
}

async function windowsTable(): Promise<ProcessRow[]> {
  const args = ['-NoProfile', '-Command', windowsListing]
  return liveRows((await promisify(execFile)(windowsProgram('powershell'), args, { windowsHide: true })).stdout, Number)
}

function liveRows(listing: string, parseTime: (time: string) => number): ProcessRow[] {
  return listing.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...time] = line.trim().split(/\s+/)
    if (state === undefined || state.startsWith('Z')) return []
    return { pid: Number(pid), parent: Number(parent), group: Number(group), started: parseTime(time.join(' ')) || 0 }
  })
}
