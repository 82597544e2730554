/** The running OpenCode programs that use one database. */
import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { basename } from 'node:path'
import type { OpenFile } from '../../../processes/lsof'
import { argumentsOf, folderOf, lsof, perProcess, runningProcesses, startTime } from '../../../processes/running'

export interface Process {
  pid: number
  startedAt: number
  /** A `server` is `opencode serve` or `opencode web`, or the one in the desktop app. An `app` is an ACP client's. */
  role: 'terminal' | 'script' | 'app' | 'server'
  /** What it was told to open: a session, or the latest of a folder. */
  opened?: { sessionId: string } | { folder: string }
  /** Its places in the debug log. The terminal program has two threads that write there. */
  logOffsets: number[]
}

const describe = perProcess(async (row): Promise<Omit<Process, 'logOffsets'>> => {
  const { pid, tty } = row
  const args = (await argumentsOf(pid)).slice(1).flatMap((word) => word.split('='))
  const role = roleOf(args, tty)
  const after = (...flags: string[]) => args.find((_, index) => flags.includes(args[index - 1] ?? ''))
  const sessionId = after('-s', '--session')
  const folder = args.includes('-c') || args.includes('--continue') ? await folderOf(pid) : undefined
  const opened = args.includes('--fork') ? undefined : sessionId ? { sessionId } : folder ? { folder } : undefined
  return { pid, startedAt: startTime(row), role, opened }
})

export async function processesOf(database: string, log: string): Promise<Process[]> {
  const rows = (await runningProcesses()).filter(({ name }) => /^\.?opencode/i.test(name))
  if (rows.length === 0) return []
  const store = realpathSync(database)
  const found = rows.map(async (row) => {
    const files = await openFiles(row.pid)
    if (!files.some(({ path }) => path === store)) return []
    const logOffsets = files.filter(({ path }) => basename(path) === basename(log)).map(({ offset }) => offset)
    return { ...(await describe(row)), logOffsets }
  })
  return (await Promise.all(found)).flat()
}

function roleOf(args: readonly string[], tty: string | undefined): Process['role'] {
  if (args.includes('acp')) return 'app'
  if (args.includes('run')) return 'script'
  return !tty || args.includes('serve') || args.includes('web') ? 'server' : 'terminal'
}

async function openFiles(pid: number): Promise<OpenFile[]> {
  if (process.platform !== 'linux') return lsof(['-p', `${pid}`])
  return (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap((name) => {
    const path = unlessGone(() => readlinkSync(`/proc/${pid}/fd/${name}`))
    const info = path?.endsWith('.log') ? unlessGone(() => readFileSync(`/proc/${pid}/fdinfo/${name}`, 'latin1')) : ''
    return path ? { pid, path, offset: Number(/^pos:\s*(\d+)/.exec(info ?? '')?.[1] ?? 0) } : []
  })
}

/** A process can close a file or end at any moment, and another user's does not tell. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
