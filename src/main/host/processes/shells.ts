/**
 * Runs a program through a shell that is already there. Linux starts a program by copying its parent, which holds
 * Electron's main thread for 7 to 14 ms, longer than git takes in a small repository. A shell is copied in no time.
 */
import { type ChildProcessWithoutNullStreams as Shell, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { readOutput } from './output'
import { type Ended, type Run, runProgram } from './run-program'
import { quote } from './shell-command'
import { killGroup } from './trees'

/** They hold no folder and no variable, and end with this process, when their input closes. */
const idle = new Set<Shell>()
const mostIdle = 2
/** Input is spelled out in the script. */
const mostInputBytes = 16 * 1024
/** Most shells read their input a byte at a time, so a longer script goes through a pipe of its own. */
const mostTypedBytes = 8 * 1024
const isWorthIt = process.platform === 'linux'

/** Starts this thread's shells, so that not even the first program waits for one. */
export function stockShells(): void {
  for (let count = idle.size; isWorthIt && count < mostIdle; count++) setBusy(startShell(), false)
}

/** Runs a program to its end, in a shell where it can. */
export function runQuickly(wanted: Run): Promise<Ended> {
  return (suitsShell(wanted) ? runInShell : runProgram)(wanted)
}

export function suitsShell({ args, env, input = '', runsHooks }: Run): boolean {
  const canExport = Object.keys(env).every((name) => /^[a-z_]\w*$/i.test(name))
  const canSpell = Buffer.byteLength(input) <= mostInputBytes && !args.some((word) => word.includes('\0'))
  return isWorthIt && !runsHooks && canExport && canSpell
}

export async function runInShell(wanted: Run): Promise<Ended> {
  const [shell = startShell()] = idle
  const mark = randomUUID()
  const end = () => killGroup(shell.pid)
  setBusy(shell, true)
  wanted.signal?.addEventListener('abort', end)
  send(shell, Buffer.from(scriptOf(wanted, mark)))
  let code: number | undefined
  try {
    const [out, errors] = await Promise.all([readUntil(shell.stdout, mark), readUntil(shell.stderr, mark)])
    if (out.code === errors.code) code = out.code
    return { code: code ?? -1, stdout: out.bytes, stderr: errors.bytes }
  } finally {
    wanted.signal?.removeEventListener('abort', end)
    if (code === undefined || wanted.signal?.aborted || shell.stdout.closed) end()
    else if (idle.size < mostIdle) setBusy(shell, false)
    else shell.stdin.end()
  }
}

function startShell(): Shell {
  const shell = spawn('/bin/sh', { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] })
  // However it fails, its pipes close.
  for (const part of [shell, ...pipesOf(shell)]) part.on('error', () => {})
  for (const pipe of [shell.stdout, shell.stderr]) pipe.resume().on('close', () => idle.delete(shell))
  return shell
}

/** An idle one does not keep this process alive. */
function setBusy(shell: Shell, isBusy: boolean): void {
  if (isBusy) idle.delete(shell)
  else idle.add(shell)
  for (const part of [shell, ...pipesOf(shell)]) part[isBusy ? 'ref' : 'unref']()
}

function pipesOf(shell: Shell): Socket[] {
  return shell.stdio as unknown as Socket[]
}

function send(shell: Shell, script: Buffer): void {
  const isLong = script.length > mostTypedBytes
  if (isLong) pipesOf(shell)[3]?.write(script)
  shell.stdin.write(isLong ? `eval "$(command -p head -c ${script.length} <&3 || echo exit)"\n` : script)
}

/** Both outputs end with the mark and the exit code. */
function scriptOf({ program, args, env, input = '' }: Run, mark: string): string {
  // With `command`, a name that the shell keeps for itself is passed over.
  const exports = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `command export ${name}=${quote(value)}`,
  )
  const spelled = Array.from(Buffer.from(input), (byte) => `\\${byte.toString(8)}`).join('')
  const run = `{ ${[':', ...exports].join('; ')}; } 2>/dev/null; exec ${[program, ...args].map(quote).join(' ')}`
  const last = `printf ${mark}%03d $code`
  return `printf '${spelled}' 2>/dev/null | (${run}) 3<&-; code=$?; ${last}; ${last} >&2\n`
}

/** Without a code if the shell was ended first. */
async function readUntil(pipe: Readable, mark: string): Promise<{ bytes: Buffer; code?: number }> {
  const ending = new RegExp(`${mark}(\\d{3})`)
  let [recent, code] = ['', undefined as number | undefined]
  const bytes = await readOutput(pipe, (chunk) => {
    recent = recent.slice(-2 * mark.length) + chunk.toString('latin1')
    const digits = ending.exec(recent)?.[1]
    if (digits) code = Number(digits)
    return code !== undefined
  })
  return code === undefined ? { bytes } : { bytes: bytes.subarray(0, bytes.lastIndexOf(mark)), code }
}
