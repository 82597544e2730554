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
  name: string
  tty?: string
}

const windowsListing =
  'Get-CimInstance Win32_Process | ? CreationDate | % { "$($_.ProcessId) $($_.ParentProcessId) $($_.ProcessId) R ? $($_.CreationDate.ToFileTimeUtc()) $($_.Name)" }'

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

/** Only Linux can tell of one process without listing all. */
export function readRow(pid: number): ProcessRow | undefined {
  const stat = procStat(pid)
  return (
    stat && { pid, parent: stat.parent, group: stat.group, started: stat.startTicks, name: stat.name, tty: stat.tty }
  )
}

export async function psTable(): Promise<ProcessRow[]> {
  const env = { LC_ALL: 'C', TZ: 'UTC' }
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,tty=,lstart=,ucomm='], {
    env,
  })
  return liveRows(stdout, 5, (time) => Date.parse(`${time} UTC`))
}

async function windowsTable(): Promise<ProcessRow[]> {
  const args = ['-NoProfile', '-Command', windowsListing]
  return liveRows(
    (await promisify(execFile)(windowsProgram('powershell'), args, { windowsHide: true })).stdout,
    1,
    Number,
  )
}

function liveRows(listing: string, wordsInTime: number, parseTime: (time: string) => number): ProcessRow[] {
  return listing.split('\n').flatMap((line) => {
    const [pid, parent, group, state, tty = '?', ...rest] = line.trim().split(/\s+/)
    if (state === undefined || state.startsWith('Z')) return []
    const started = parseTime(rest.splice(0, wordsInTime).join(' ')) || 0
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group) }
    return { ...ids, started, name: rest.join(' '), tty: tty.startsWith('?') ? undefined : tty }
  })
}
