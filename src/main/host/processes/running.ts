/** Looks at processes that are not Rejoin's. Windows has no cheap way to, so there nothing is known of any. */
import { execFile } from 'node:child_process'
import { readFileSync, readlinkSync } from 'node:fs'
import { uptime } from 'node:os'
import type { Environment } from '../environment'
import { type OpenFile, parseLsof } from './lsof'
import { type ProcessRow, processTable, readRow } from './process-table'

const linux = process.platform === 'linux'
const ticksPerSecond = 100
/** Questions that come together share one listing. */
const listingLastsMs = 100
/** A young process may not have become its program yet. */
const youngMs = 10_000

const table = processTable()
let latest: { at: number; rows: Promise<ProcessRow[]> } | undefined

export function runningProcesses(): Promise<ProcessRow[]> {
  if (process.platform === 'win32') return Promise.resolve([])
  const at = performance.now()
  if (latest && at - latest.at < listingLastsMs) return latest.rows
  const isYoung = startedAfter(Date.now() - youngMs)
  latest = { at, rows: table(isYoung).catch(() => []) }
  return latest.rows
}

export async function processOf(pid: number): Promise<ProcessRow | undefined> {
  return linux ? readRow(pid) : (await runningProcesses()).find((row) => row.pid === pid)
}

/** Works on Windows too. Another user's process counts. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** In epoch milliseconds. `ps` tells only the second. */
export function startTime({ started }: Pick<ProcessRow, 'started'>): number {
  return linux ? Date.now() - (uptime() - started / ticksPerSecond) * 1000 : started
}

export function startedAfter(time: number): (row: ProcessRow) => boolean {
  const least = linux ? ((time - startTime({ started: 0 })) / 1000) * ticksPerSecond : time - 1000
  return ({ started }) => started >= least
}

export async function argumentsOf(pid: number): Promise<string[]> {
  return linux ? wordsIn(pid, 'cmdline') : (await psField(pid, '-ww')).split(' ')
}

/** `ps` prints them after the arguments and parts them by spaces, so there a value ends at its first. */
export async function variablesOf(pid: number, names: readonly string[]): Promise<Environment> {
  const words = linux ? wordsIn(pid, 'environ') : (await psField(pid, '-wwE')).split(' ')
  return Object.fromEntries(
    names.map((name) => [name, words.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1)]),
  )
}

export async function folderOf(pid: number): Promise<string | undefined> {
  if (!linux) return (await lsof(['-a', '-d', 'cwd', '-p', `${pid}`]))[0]?.path
  return Promise.try(() => readlinkSync(`/proc/${pid}/cwd`)).catch(() => undefined)
}

/** When and where an agent's program runs, and the home that `homeIn` makes of its `variable` and `HOME`. */
export async function whereabouts(row: ProcessRow, variable: string, homeIn: (variables: Environment) => string) {
  const [cwd, variables] = await Promise.all([folderOf(row.pid), variablesOf(row.pid, [variable, 'HOME'])])
  // Another user's variables cannot be read, which must not pass for this user's home.
  return { pid: row.pid, startedAt: startTime(row), cwd, home: variables.HOME && homeIn(variables) }
}

/** Remembers what stays true of a process, for as long as it is asked about. */
export function perProcess<T>(find: (row: ProcessRow) => T): (row: ProcessRow) => T {
  const kept = 500
  const found = new Map<string, { value: T }>()
  return (row) => {
    const key = `${row.pid} ${row.started} ${row.name}`
    const entry = found.get(key) ?? { value: find(row) }
    found.delete(key)
    found.set(key, entry)
    if (found.size > kept) found.delete(found.keys().next().value ?? '')
    return entry.value
  }
}

/** For macOS. `args` choose the files. */
export async function lsof(args: string[]): Promise<OpenFile[]> {
  return parseLsof(await outputOf('/usr/sbin/lsof', ['-w', '-n', '-P', '-o', '-o20', '-Fpon', ...args]))
}

/** `lsof` and `ps` exit with 1 when one of their subjects is gone, and still print the others. */
export function outputOf(command: string, args: string[]): Promise<string> {
  const options = { timeout: 5000, env: { LC_ALL: 'C', TZ: 'UTC' } }
  return new Promise((resolve) => execFile(command, args, options, (_error, output) => resolve(output)))
}

async function psField(pid: number, flags: string): Promise<string> {
  return (await outputOf('/bin/ps', [flags, '-o', 'command=', '-p', String(pid)])).trim()
}

function wordsIn(pid: number, file: 'cmdline' | 'environ'): string[] {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
  } catch {
    // It has ended, or is another user's.
    return []
  }
}
