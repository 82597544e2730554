/** Runs a program to its end, as a child of this process. */
import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { open, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '../environment'
import { readOutput } from './output'
import { killGroup } from './trees'

export interface Run {
  program: string
  args: readonly string[]
  env: Environment
  input?: string | Uint8Array
  signal?: AbortSignal
  /** Aborting ends its hooks too, and the last of all that it prints is in `stderr`. */
  runsHooks?: boolean
}

export interface Ended {
  code: number
  stdout: Buffer
  stderr: Buffer
}

const lastWordsBytes = 64 * 1024

export async function runProgram(run: Run): Promise<Ended> {
  if (run.runsHooks) return runWithHooks(run)
  const child = spawn(run.program, run.args, { env: run.env, windowsHide: true })
  const exited = attend(child, run, () => {
    child.kill()
    // What it has started would hold them open.
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy()
  })
  const [stdout, stderr, code] = await Promise.all([readOutput(child.stdout), readOutput(child.stderr), exited])
  return { code, stdout, stderr }
}

/**
 * It prints to a file. A pipe would be held open by what a hook leaves running, and would close when Rejoin ends, which
 * kills git at its next word, halfway through its work.
 */
async function runWithHooks(run: Run): Promise<Ended> {
  const path = join(tmpdir(), `rejoin-output-${randomUUID()}`)
  await using file = await open(path, 'ax+', 0o600)
  await unlink(path)
  run.signal?.throwIfAborted()
  const detached = process.platform !== 'win32'
  const child = spawn(run.program, run.args, {
    env: run.env,
    detached,
    windowsHide: true,
    stdio: ['pipe', file.fd, file.fd],
  })
  const code = await attend(child, run, () => (detached ? killGroup(child.pid) : child.kill()))
  const position = Math.max(0, (await file.stat()).size - lastWordsBytes)
  const { buffer, bytesRead } = await file.read(Buffer.alloc(lastWordsBytes), { position })
  return { code, stdout: Buffer.alloc(0), stderr: buffer.subarray(0, bytesRead) }
}

/** Gives its exit code. */
function attend(child: ChildProcess, { input, signal }: Run, end: () => void): Promise<number> {
  // It may exit without reading it all, and its exit code then says why.
  child.stdin?.on('error', () => {}).end(input)
  signal?.addEventListener('abort', end)
  return new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code ?? -1))
  }).finally(() => signal?.removeEventListener('abort', end))
}
