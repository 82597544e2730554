/** Decides which files a session's snapshots are of: its whole repository, or else its folder. */
import { realpath } from 'node:fs/promises'
import { Failure } from '../../../shared/problem'
import { homeOf } from '../../paths'
import type { Environment } from '../environment'
import { toRecords } from '../git/bytes'
import { openRepository, type Repository } from '../git/repository'
import { runGit } from '../git/run'
import { isInside } from './disk'

export interface Project {
  root: string
  repository?: Repository
}

export async function findProject(cwd: string, env: Environment): Promise<Project> {
  const [folder, home] = await Promise.all([realpath(cwd), realpath(homeOf(env)).catch(() => homeOf(env))])
  // The home folder holds keys and logins, and no list says which.
  if (isInside(folder, home)) throw new Failure({ key: 'undo.homeFolder' })
  const repository = await openRepository({ cwd, env })
  const isOwn = repository && !isInside(repository.root, home) && !(await ignoresFolder(repository))
  return isOwn ? { root: repository.root, repository } : { root: folder }
}

async function ignoresFolder(repository: Repository): Promise<boolean> {
  if (!repository.prefix) return false
  const input = toRecords([`./${repository.prefix.slice(0, -1)}`])
  return (await runGit(repository, ['check-ignore', '-z', '--stdin'], { input, expect: [0, 1] })).code === 0
}
