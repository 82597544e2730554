/** Starts programs, and measures them with all their descendants. The measures need Linux's /proc. */
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { appCommand, type LaunchOptions, projectFolder } from '../../e2e/support/launch.ts'
import { type Sight, watchScript } from './screen.ts'

const ticksPerSecond = 100

export async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return
  child.kill('SIGTERM')
  await once(child, 'exit')
}

/** The command for a bare window on `url`, with a profile of its own. */
export function windowCommand(box, url: string, token = '') {
  const { command, args, env } = appCommand(box, {
    args: [`--user-data-dir=${join(box.root, 'window')}`],
    env: { BENCH_URL: url, BENCH_TOKEN: token },
  })
  const script = join(import.meta.dirname, 'window.cjs')
  return { command, env, args: args.map((arg) => (arg === projectFolder ? script : arg)) }
}

/** Starts Electron, and waits for the sight. `ms` is counted from the start of the process. */
export async function coldStart({ command, args, env }: ReturnType<typeof appCommand>, sight: Sight) {
  const started = Date.now()
  const child = spawn(command, ['-r', join(import.meta.dirname, 'probe.cjs'), ...args], {
    env: { ...env, BENCH_SIGHT: watchScript(sight) },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 600_000,
  })
  for await (const line of createInterface(child.stdout)) {
    const [, painted] = /^painted (\d+)$/.exec(line) ?? []
    if (!painted) continue
    return { ms: Number(painted) - started, pid: child.pid, [Symbol.asyncDispose]: () => stop(child) }
  }
  throw new Error(`Electron ended before it showed ${sight.selector}`)
}

export async function launchTime(box, sight: Sight, options?: LaunchOptions): Promise<number> {
  await using app = await coldStart(appCommand(box, options), sight)
  return app.ms
}

function proc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

function namesIn(pid: number, folder: string): string[] {
  try {
    return readdirSync(`/proc/${pid}/${folder}`)
  } catch {
    return []
  }
}

export function family(pid: number): number[] {
  const children = namesIn(pid, 'task').flatMap((task) => proc(pid, `task/${task}/children`).match(/\d+/g) ?? [])
  return [pid, ...children.flatMap((child) => family(Number(child)))]
}

function total(pid: number, measure: (member: number) => number): number {
  return family(pid).reduce((sum, member) => sum + measure(member), 0)
}

/** Leaves out mapped files, which Electron's processes share and would each be charged for. */
export function residentMegabytes(pid: number): number {
  return total(pid, (member) => Number(/RssAnon:\s*(\d+)/.exec(proc(member, 'status'))?.[1] ?? 0)) / 1024
}

export function openFiles(pid: number): number {
  return total(pid, (member) => namesIn(member, 'fd').length)
}

export function cpuMilliseconds(pid: number): number {
  const ticks = total(pid, (member) => {
    // User and system time, of the process itself and of the children that it has reaped.
    const times = proc(member, 'stat').split(') ').at(-1).split(' ').slice(11, 15)
    return times.reduce((sum, time) => sum + Number(time), 0)
  })
  return (ticks * 1000) / ticksPerSecond
}

export async function percentOfCore(pid: number, seconds: number): Promise<number> {
  const before = cpuMilliseconds(pid)
  await sleep(seconds * 1000)
  return (cpuMilliseconds(pid) - before) / (seconds * 10)
}

/** Waits until background work has ended. */
export async function untilQuiet(pid: number): Promise<void> {
  const deadline = Date.now() + 600_000
  while ((await percentOfCore(pid, 1)) > 5) if (Date.now() > deadline) throw new Error('The program never went idle')
}

/** The floor: Electron showing one word. */
export function emptyWindow(box) {
  return coldStart(windowCommand(box, 'data:text/html,<p>Empty'), { selector: 'p', text: 'Empty' })
}
