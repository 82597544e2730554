/** Carries out a plan. Each step leaves the work in a commit, so a kill between two loses nothing, and a second try goes on. */
import { Failure, toProblem } from '../../../shared/problem'
import { shortRef } from '../../../shared/worktrees'
import type { Environment } from '../environment'
import { type GitPlace, runGit } from '../git/run'
import { gitPaths } from './checkouts'
import { isMidway } from './contents'
import { listing, type Plan } from './plan'

/** With the user's own config, hooks and signing. If it fails, the repository is as it was. */
export async function merge({ top, into, branch, tip, target, commits }: Plan, env: Environment): Promise<void> {
  if (commits.count === 0) return
  const place = { cwd: into ?? top, env }
  const name = branch ? shortRef(branch) : tip
  // A merge needs a checkout, and the worktree is about to go anyway.
  if (!into) await withHooks(place, ['switch', '--quiet', '--no-overwrite-ignore', '--no-guess', shortRef(target)])
  try {
    const message = branch ? ['-m', `Merge branch '${name}'`] : []
    await withHooks(place, ['merge', '--no-edit', '--commit', '--no-squash', '--no-autostash', ...message, tip])
  } catch (error) {
    const conflicts = await giveUp(place)
    if (!into) await withHooks(place, ['switch', '--quiet', ...(branch ? [] : ['--detach']), name])
    throw new Failure(
      listing('worktree.obstacle.conflict', conflicts, { target: shortRef(target) }) || {
        key: 'worktree.notMerged',
        detail: toProblem(error).detail,
      },
    )
  }
}

function withHooks(place: GitPlace, args: string[]): Promise<unknown> {
  return runGit(place, args, { runsHooks: true })
}

async function giveUp(place: GitPlace): Promise<string[]> {
  if (!(await isMidway(place))) return []
  const conflicts = await gitPaths(place, ['diff', '--name-only', '--diff-filter=U', '-z'])
  await runGit(place, ['merge', '--abort'])
  return conflicts
}

/** Never forced, so git refuses if something has been written there since the plan. */
export async function remove({ top, main, branch, tip, target, deletesBranch }: Plan, env: Environment): Promise<void> {
  const place = { cwd: main, env }
  try {
    await runGit({ cwd: top, env }, ['merge-base', '--is-ancestor', 'HEAD', target])
    await runGit(place, ['-c', 'status.showUntrackedFiles=all', 'worktree', 'remove', '--', top])
  } catch (error) {
    const values = { target: shortRef(target) }
    throw new Failure({ key: 'worktree.notRemoved', values, detail: toProblem(error).detail })
  }
  // It stays if it has moved on.
  if (branch && deletesBranch) await runGit(place, ['update-ref', '-d', branch, tip], { expect: [0, 1] })
}
