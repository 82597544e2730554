/**
 * Keeps track of all that each adapter has started, so that none of it outlives the adapter or Rejoin.
 *
 * Agents put their commands in process groups of their own, and a process whose parent dies loses the link to its
 * ancestors. So the groups are noted while the links last. A group is forgotten once it is empty, since its number
 * can then go to a stranger.
 */
import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { limits } from '../limits'
import { type ProcessRow, processTable } from './process-table'
import { holdsWithin } from '../waiting'

const windows = process.platform === 'win32'
const lookEvery = process.platform === 'linux' ? 250 : 3000

/** Outlives Rejoin, whose end closes its input. The first second is for adapters that exit by themselves. */
const guardScript = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
sleep 1; kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups; exit 0`

interface Family {
  /** Notes the newest members. Call it before anything that makes the adapter exit. */
  look(): Promise<unknown>
  /** Resolves once no member is left. */
  end(): Promise<void>
}

export class Families {
  readonly #table = processTable()
  readonly #families = new Set<Set<number>>()
  #rows: ProcessRow[] = []
  #timer?: NodeJS.Timeout
  #guard?: ChildProcess
  #guarded = ''

  /** The process has to lead its own group. */
  add(leader: ChildProcess): Family | undefined {
    if (leader.pid === undefined) return undefined
    const groups = new Set([leader.pid])
    this.#families.add(groups)
    this.#watch()
    // Windows hands a dead process's id on at once, so there only the tree of a live adapter is safe to end.
    if (windows)
      return { look: async () => {}, end: () => endTree(leader).finally(() => this.#families.delete(groups)) }
    return { look: () => this.#look().catch(() => {}), end: () => this.#end(groups) }
  }

  async strangers(pids: readonly number[]): Promise<number[]> {
    if (this.#families.size === 0) return [...pids]
    if (pids.every((pid) => this.#rows.some((row) => row.pid === pid && this.#owns(row)))) return []
    const rows = await this.#look()
    return rows.filter((row) => pids.includes(row.pid) && !this.#owns(row)).map(({ pid }) => pid)
  }

  #owns({ group }: ProcessRow): boolean {
    return this.#families.values().some((groups) => groups.has(group))
  }

  async #look(): Promise<ProcessRow[]> {
    // A family that is added while the table is being read is not in it.
    const families = [...this.#families]
    const rows = (this.#rows = await this.#table((row) => this.#owns(row)))
    for (const groups of families) {
      const members = new Map<number, ProcessRow>()
      for (let size = -1; size < members.size;) {
        size = members.size
        for (const row of rows) {
          if (!groups.has(row.group) && !members.has(row.parent)) continue
          members.set(row.pid, row)
          groups.add(row.group)
        }
      }
      const inUse = new Set(members.values().map(({ group }) => group))
      for (const group of groups) if (!inUse.has(group)) groups.delete(group)
    }
    this.#watch()
    return rows
  }

  async #end(groups: Set<number>): Promise<void> {
    const gone = () => this.#look().then(() => groups.size === 0)
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await gone()) break
      for (const group of groups) kill(group, signal)
      await holdsWithin(limits.terminate, gone)
    }
    this.#families.delete(groups)
    this.#watch()
  }

  /** The timer and the guard run only while there is a family. On Windows, children end with Rejoin's job object. */
  #watch(): void {
    if (windows) return
    const groups = [...this.#families].flatMap((family) => [...family].map((group) => `-${group}`)).join(' ')
    if (this.#families.size === 0) {
      clearInterval(this.#timer)
      this.#guard?.stdin?.end('\n')
      this.#timer = this.#guard = undefined
    } else {
      this.#timer ??= setInterval(() => void this.#look().catch(() => {}), lookEvery).unref()
      this.#guard ??= startGuard()
      if (groups !== this.#guarded) this.#guard.stdin?.write(`${groups}\n`)
    }
    this.#guarded = groups
  }
}

function startGuard(): ChildProcess {
  const guard = spawn('/bin/sh', ['-c', guardScript], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  // Without the guard, adapters still exit when their input closes.
  for (const source of [guard, guard.stdin]) source.on('error', () => {})
  return guard
}

async function endTree({ pid, exitCode, signalCode }: ChildProcess): Promise<void> {
  if (exitCode !== null || signalCode !== null) return
  await new Promise((resolve) =>
    execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, resolve),
  )
}

function kill(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal)
  } catch {
    // It ended since the last look.
  }
}
