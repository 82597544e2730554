/** The one place where git is started. */
import { Failure } from '../../../shared/problem'
import { resolveCommand } from '../../commands'
import type { Environment } from '../environment'
import type { Run } from '../processes/run-program'
import { runQuickly } from '../processes/shells'

export interface GitPlace {
  cwd: string
  env: Environment
  /** Git's own variables, such as `GIT_DIR`, which are never taken from `env`. */
  variables?: Environment
  /** Ends any command that has no signal of its own. */
  signal?: AbortSignal
}

export interface GitOptions extends Pick<Run, 'input' | 'signal' | 'runsHooks'> {
  /** Exit codes that are an answer. Any other is a failure. */
  expect?: readonly number[]
  /** Added to the place's. */
  env?: Environment
}

export interface GitResult {
  code: number
  stdout: Buffer
  stderr: string
}

/** Inside a hook most of these name the hook's repository. The others change what a command reads or prints. */
const notInherited =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|CONFIG|DIFF_OPTS|\w+_PATHSPECS)$/

/** One piece of work runs git several times, and need not walk PATH for each. */
const foundLately = new WeakMap<Environment, { program: string; at: number }>()
const foundForMs = 1000

async function findGit(env: Environment): Promise<string> {
  const found = foundLately.get(env)
  if (found && performance.now() - found.at < foundForMs) return found.program
  const program = await resolveCommand('git', env)
  if (!program) throw new Failure({ key: 'git.missing' })
  foundLately.set(env, { program, at: performance.now() })
  return program
}

export async function runGit(place: GitPlace, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { expect = [0], signal = place.signal } = options
  const program = await findGit(place.env)
  const inherited = Object.entries(place.env).filter(([name]) => !notInherited.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    ...place.variables,
    ...options.env,
  }
  signal?.throwIfAborted()
  const wanted = { ...options, program, args: ['-C', place.cwd, ...args], env, signal }
  const { code, stdout, stderr: errors } = await runQuickly(wanted)
  signal?.throwIfAborted()
  const stderr = errors.toString()
  if (expect.includes(code)) return { code, stdout, stderr }
  throw new Failure({ key: 'git.failed', detail: (stderr || stdout.toString()).trim() })
}

/** What git printed, without the last line's end. */
export async function gitText(place: GitPlace, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(place, args, options)).stdout.toString().replace(/\r?\n$/, '')
}
