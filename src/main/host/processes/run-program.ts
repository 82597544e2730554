/** Runs a program to its end, as a child of this process. */
import { spawn } from 'node:child_process'
import type { Environment } from '../environment'
import { readOutput } from './output'
import { killGroup } from './trees'

export interface Run {
  program: string
  args: readonly string[]
  env: Environment
  input?: string | Uint8Array
  signal?: AbortSignal
  /** Aborting ends its hooks too, and what a hook leaves running in the background is not waited for. */
  runsHooks?: boolean
}

export interface Ended {
  code: number
  stdout: Buffer
  stderr: Buffer
}

const lastWordsMs = 500

export async function runProgram({ program, args, env, input, signal, runsHooks = false }: Run): Promise<Ended> {
  const detached = runsHooks && process.platform !== 'win32'
  const child = spawn(program, args, { env, detached, windowsHide: true })
  // It may exit without reading it all, and its exit code then says why.
  child.stdin.on('error', () => {}).end(input)
  const end = () => (detached ? killGroup(child.pid) : child.kill())
  signal?.addEventListener('abort', end)
  if (runsHooks) {
    const stopReading = () => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy())
    child.on('exit', () => setTimeout(stopReading, lastWordsMs).unref())
  }
  const exited = new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code ?? -1))
  }).finally(() => signal?.removeEventListener('abort', end))
  const [stdout, stderr, code] = await Promise.all([readOutput(child.stdout), readOutput(child.stderr), exited])
  return { code, stdout, stderr }
}
