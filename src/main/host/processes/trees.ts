/**
 * Keeps track of all that each adapter has started, so that none of it outlives the adapter or Rejoin.
 *
 * Agents put their commands in process groups of their own, and a process whose parent dies loses the link to its
 * ancestors. So the groups are noted while the links last. A group is forgotten once it is empty, since its number
 * can then go to a stranger. Start times tell when a number has done so between two looks.
 * A daemon that leaves both its parent and its group between two looks is not found.
 */
import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { windowsProgram } from '../../commands'
import { limits } from '../limits'
import { type ProcessRow, processTable } from './process-table'
import { holdsWithin } from '../waiting'

const windows = process.platform === 'win32'
const lookEvery = process.platform === 'linux' ? 250 : 3000

/**
 * Outlives Rejoin, whose end closes its input. The first second is for adapters that exit by themselves.
 * It too forgets a group as soon as that is empty.
 */
const guardScript = `while read -r line; do groups=$line; done
for signal in TERM KILL; do
  for tenth in 0 1 2 3 4 5 6 7 8 9; do
    [ -n "$groups" ] || exit 0
    sleep 0.1
    groups=$(for group in $groups; do kill -s 0 -- "$group" && echo "$group"; done)
  done
  kill -s $signal -- $groups
done`

/** An adapter and all that it has started. */
interface Tree {
  adapter: ChildProcess
  /** For each group, when its leader started. Undefined for a leader that has not been seen alive. */
  groups: Map<number, number | undefined>
}

interface TreeHandle {
  /** Notes the newest members. Call it before anything that makes the adapter exit. */
  look(): Promise<unknown>
  /** Resolves once no member is left. */
  end(): Promise<void>
}

export class ProcessTrees {
  readonly #table = processTable()
  readonly #trees = new Set<Tree>()
  #rows: ProcessRow[] = []
  #timer?: NodeJS.Timeout
  #guard?: ChildProcess
  #guarded = ''

  /** The process has to lead its own group. */
  add(leader: ChildProcess): TreeHandle | undefined {
    if (leader.pid === undefined) return undefined
    const tree: Tree = { adapter: leader, groups: new Map([[leader.pid, undefined]]) }
    this.#trees.add(tree)
    this.#watch()
    // Windows hands a dead process's id on at once, so there only the tree of a live adapter is safe to end.
    if (windows) return { look: async () => {}, end: () => endTree(leader).finally(() => this.#trees.delete(tree)) }
    return { look: () => this.#look().catch(() => {}), end: () => this.#end(tree) }
  }

  async strangers(pids: readonly number[]): Promise<number[]> {
    if (this.#trees.size === 0) return [...pids]
    if (pids.every((pid) => this.#rows.some((row) => row.pid === pid && this.#owns(row)))) return []
    const rows = await this.#look()
    return rows.filter((row) => pids.includes(row.pid) && !this.#owns(row)).map(({ pid }) => pid)
  }

  #owns({ group }: Pick<ProcessRow, 'group'>): boolean {
    return this.#trees.values().some(({ groups }) => groups.has(group))
  }

  async #look(): Promise<ProcessRow[]> {
    // A tree that is added while the table is being read is not in it.
    const trees = Array.from(this.#trees, (tree) => ({ ...tree, wasRunning: isRunning(tree.adapter) }))
    const rows = (this.#rows = await this.#table((row) => this.#owns(row) || this.#owns({ group: row.pid })))
    const byPid = new Map(rows.map((row) => [row.pid, row]))
    for (const { adapter, groups, wasRunning } of trees) {
      // A child's pid stays its own until its end has been reported.
      const own = wasRunning && adapter.pid !== undefined ? byPid.get(adapter.pid) : undefined
      if (own) groups.set(own.pid, own.started)
      updateGroups(groups, byPid)
    }
    this.#watch()
    return rows
  }

  async #end(tree: Tree): Promise<void> {
    const { groups } = tree
    const gone = () => this.#look().then(() => groups.size === 0)
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await gone()) break
      for (const group of groups.keys()) killGroup(group, signal)
      await holdsWithin(limits.terminate, gone)
    }
    this.#trees.delete(tree)
    this.#watch()
  }

  /** The timer and the guard run only while there is a tree. On Windows, children end with Rejoin's job object. */
  #watch(): void {
    if (windows) return
    const groups = [...this.#trees].flatMap((tree) => [...tree.groups.keys()].map((group) => `-${group}`)).join(' ')
    if (this.#trees.size === 0) {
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

function updateGroups(groups: Tree['groups'], rows: ReadonlyMap<number, ProcessRow>): void {
  // A group's number is its leader's pid, which no other process can have while the group lasts.
  for (const [group, started] of groups) {
    const leader = rows.get(group)
    if (leader && leader.started !== started) groups.delete(group)
  }
  const members = new Map<number, ProcessRow>()
  for (let size = -1; size < members.size;) {
    size = members.size
    for (const row of rows.values()) {
      const parent = members.get(row.parent)
      // A process that is older than its parent had another, whose pid has been reused.
      if (!groups.has(row.group) && !(parent && parent.started <= row.started)) continue
      members.set(row.pid, row)
      if (!groups.has(row.group)) groups.set(row.group, rows.get(row.group)?.started)
    }
  }
  const inUse = new Set(members.values().map(({ group }) => group))
  for (const group of groups.keys()) if (!inUse.has(group)) groups.delete(group)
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

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null
}

async function endTree(adapter: ChildProcess): Promise<void> {
  if (!isRunning(adapter)) return
  await new Promise((resolve) =>
    execFile(windowsProgram('taskkill'), ['/pid', String(adapter.pid), '/t', '/f'], { windowsHide: true }, resolve),
  )
}

export function killGroup(group: number | undefined, signal: NodeJS.Signals = 'SIGTERM'): void {
  try {
    if (group) process.kill(-group, signal)
  } catch {
    // It ended since the last look.
  }
}
