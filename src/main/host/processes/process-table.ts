/** The machine's live processes, as far as it takes to tell who descends from whom. */
import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import { procStat } from './proc-stat'

export interface ProcessRow {
  pid: number
  parent: number
  /** Windows has no process groups, so there each process is a group of its own. */
  group: number
}

const windowsListing = 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) $($_.ProcessId) R" }'

/** Linux reads each process once, unless `isOfInterest`: looking often then costs next to nothing. */
export function processTable(): (isOfInterest: (row: ProcessRow) => boolean) => Promise<ProcessRow[]> {
  if (process.platform === 'win32') return () => listWith('powershell.exe', ['-NoProfile', '-Command', windowsListing])
  if (process.platform !== 'linux') return () => listWith('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat='])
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
  return stat && { pid, parent: stat.parent, group: stat.group }
}

async function listWith(program: string, args: string[]): Promise<ProcessRow[]> {
  const { stdout } = await promisify(execFile)(program, args, { windowsHide: true })
  return stdout.split('\n').flatMap((line) => liveRow(line.trim().split(/\s+/)) ?? [])
}

function liveRow([pid, parent, group, state]: (string | undefined)[]): ProcessRow | undefined {
  if (state === undefined || state.startsWith('Z')) return undefined
  return { pid: Number(pid), parent: Number(parent), group: Number(group) }
}
