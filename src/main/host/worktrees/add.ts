/** Fresh git worktrees, each on a new branch. */
import { constants, existsSync } from 'node:fs'
import { cp, mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Failure, messageOf, toProblem } from '../../../shared/problem'
import { type GitPlace, gitText, runGit } from '../git/run'
import { type Checkout, gitPaths, listCheckouts, listRefs, folderFor } from './checkouts'

export interface WorktreeRequest {
  /** A full ref name. Otherwise what is checked out. */
  base?: string
  branch: string
  isTyped: boolean
  hasSessions(folder: string): boolean
}

/** Gives the folder of the new worktree that corresponds to the place's. */
export async function addWorktree(place: GitPlace, request: WorktreeRequest): Promise<string> {
  try {
    const [root, inside, checkouts] = await Promise.all([
      gitText(place, ['rev-parse', '--show-toplevel']),
      gitText(place, ['rev-parse', '--show-prefix']),
      listCheckouts(place),
    ])
    const source = { ...place, cwd: resolve(root) }
    const top = await makeWorktree(source, checkouts, request)
    await copyIncluded(source, top)
    const folder = resolve(top, inside)
    // The subfolder may hold nothing that is committed.
    await mkdir(folder, { recursive: true })
    return folder
  } catch (error) {
    if (!toProblem(error).key.startsWith('worktree.')) {
      throw new Failure({ key: 'worktree.failed', detail: toProblem(error).detail ?? messageOf(error) })
    }
    throw error
  }
}

async function makeWorktree(source: GitPlace, checkouts: Checkout[], request: WorktreeRequest): Promise<string> {
  const values = { branch: request.branch }
  const { code } = await runGit(source, ['check-ref-format', `refs/heads/${request.branch}`], { expect: [0, 1] })
  if (code !== 0 || /^(-|HEAD$|@$)/.test(request.branch)) throw new Failure({ key: 'worktree.badName', values })
  // By its full name, which the new branch's reflog then keeps.
  const base = request.base ?? (await gitText(source, ['rev-parse', '--symbolic-full-name', 'HEAD']))
  const commit = await gitText(source, ['rev-parse', '--verify', '--end-of-options', `${base}^{commit}`])
  // A name that a remote or a tag has would be taken for that one.
  const names = (await listRefs(source, 'refs')).map((ref) =>
    ref.replace(/^refs\/(remotes\/)?[^/]+\//, '').toLowerCase(),
  )
  const repository = checkouts[0]?.top ?? source.cwd

  for (let count = 1; ; count++) {
    const branch = count === 1 ? request.branch : `${request.branch}-${count}`
    const top = folderFor(repository, branch)
    const made = checkouts.find((other) => other.top === top && other.branch === `refs/heads/${branch}`)
    // A crash between making it and sending the message leaves one like this.
    if (made?.commit === commit && !made.isLocked && !request.hasSessions(top) && (await isUntouched(source, top))) {
      return top
    }
    const name = branch.toLowerCase()
    if (!existsSync(top) && !names.some((other) => other === name || other.startsWith(`${name}/`))) {
      await runGit(source, ['worktree', 'add', '--quiet', '--no-track', '-b', branch, '--', top, base], {
        runsHooks: true,
      })
      return top
    }
    if (request.isTyped) throw new Failure({ key: 'worktree.nameTaken', values })
  }
}

async function isUntouched({ env }: GitPlace, cwd: string): Promise<boolean> {
  return existsSync(cwd) && (await gitText({ cwd, env }, ['status', '--porcelain', '--untracked-files=normal'])) === ''
}

/** As Claude Code reads `.worktreeinclude`: patterns like those of `.gitignore`, of which only ignored files count. */
async function copyIncluded(source: GitPlace, top: string): Promise<void> {
  const patterns = join(source.cwd, '.worktreeinclude')
  if (!existsSync(patterns)) return
  const named = await gitPaths(source, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${patterns}`])
  // One that ends in a slash is another repository.
  const files = named.filter((path) => !path.endsWith('/'))
  for (const path of await gitPaths(source, ['check-ignore', '-z', '--stdin'], files)) {
    const options = { force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }
    await cp(join(source.cwd, path), join(top, path), options)
  }
}
