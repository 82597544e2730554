/** Fresh git worktrees, each on a new branch. They go beside the repository, out of its searches, and are never removed. */
import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { Failure, messageOf } from '../../../shared/problem'
import { requireCommand } from '../../commands'
import type { Environment } from '../environment'

const suffix = '.worktrees'

/** False also without git, and before the first commit, when there is nothing to make a worktree from. */
export function isRepository(cwd: string, env: Environment): Promise<boolean> {
  return git(['rev-parse', '--show-toplevel', '--verify', 'HEAD'], cwd, env).then(
    () => true,
    () => false,
  )
}

/** Gives the folder of the new worktree that corresponds to `cwd`. */
export async function addWorktree(cwd: string, env: Environment): Promise<string> {
  try {
    const root = resolve(await git(['rev-parse', '--show-toplevel'], cwd, env))
    const inside = await git(['rev-parse', '--show-prefix'], cwd, env)
    const parent = dirname(root).endsWith(suffix) ? dirname(root) : root + suffix
    const id = randomBytes(3).toString('hex')
    const worktree = join(parent, `${basename(parent, suffix)}-${id}`)
    await git(['worktree', 'add', '--quiet', '-b', `rejoin-${id}`, worktree, 'HEAD'], cwd, env)
    const folder = resolve(worktree, inside)
    // The subfolder may hold nothing that is committed.
    await mkdir(folder, { recursive: true })
    return folder
  } catch (error) {
    throw new Failure({ key: 'composer.workspace.worktreeFailed', detail: messageOf(error) }, { cause: error })
  }
}

async function git(args: string[], cwd: string, env: Environment): Promise<string> {
  const program = await requireCommand('git', env)
  const { stdout } = await promisify(execFile)(program, ['-C', cwd, ...args], { env, windowsHide: true })
  return stdout.replace(/\r?\n$/, '')
}
