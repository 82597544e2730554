/** The one place where git is started. */
import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import { Failure } from '../../../shared/problem'
import { resolveCommand } from '../../commands'
import type { Environment } from '../environment'

export interface GitPlace {
  cwd: string
  env: Environment
  /** Git's own variables, such as `GIT_DIR`, which are never taken from `env`. */
  variables?: Environment
}

export interface GitOptions {
  /** Exit codes that are an answer. Any other is a failure. */
  expect?: readonly number[]
  input?: string | Uint8Array
  /** Added to the place's. */
  env?: Environment
  signal?: AbortSignal
  /** Aborting ends its hooks too, and what a hook leaves running in the background is not waited for. */
  runsHooks?: boolean
}

export interface GitResult {
  code: number
  stdout: Buffer
  stderr: string
}

const maxOutputBytes = 256 * 1024 * 1024
const lastWordsMs = 500

/** Inside a hook most of these name the hook's repository. The others change what a command reads or prints. */
const notInherited =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|CONFIG|DIFF_OPTS|\w+_PATHSPECS)$/

export async function runGit(place: GitPlace, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { expect = [0], input, signal, runsHooks = false } = options
  const program = await resolveCommand('git', place.env)
  if (!program) throw new Failure({ key: 'git.missing' })
  const inherited = Object.entries(place.env).filter(([name]) => !notInherited.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    ...place.variables,
    ...options.env,
  }
  signal?.throwIfAborted()
  const detached = runsHooks && process.platform !== 'win32'
  const child = spawn(program, ['-C', place.cwd, ...args], { env, detached, windowsHide: true })
  // Git may exit without reading it all, and its exit code then says why.
  child.stdin.on('error', () => {}).end(input)
  const end = () => {
    try {
      if (detached && child.pid) process.kill(-child.pid)
      else child.kill()
    } catch {
      // It has just ended by itself.
    }
  }
  signal?.addEventListener('abort', end)
  if (runsHooks) {
    const stopReading = () => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy())
    child.on('exit', () => setTimeout(stopReading, lastWordsMs).unref())
  }
  const exited = new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code ?? -1))
  }).finally(() => signal?.removeEventListener('abort', end))
  const [stdout, errors, code] = await Promise.all([bounded(child.stdout), bounded(child.stderr), exited])
  signal?.throwIfAborted()
  const stderr = errors.toString()
  if (expect.includes(code)) return { code, stdout, stderr }
  throw new Failure({ key: 'git.failed', detail: (stderr || stdout.toString()).trim() })
}

/** What git printed, without the last line's end. */
export async function gitText(place: GitPlace, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(place, args, options)).stdout.toString().replace(/\r?\n$/, '')
}

/** Past the limit it closes the pipe, which ends git. */
function bounded(pipe: Readable): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  return new Promise((resolve, reject) => {
    pipe.on('error', reject).on('close', () => resolve(Buffer.concat(chunks)))
    pipe.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > maxOutputBytes) pipe.destroy(new Failure({ key: 'git.tooMuch' }))
      else chunks.push(chunk)
    })
  })
}
