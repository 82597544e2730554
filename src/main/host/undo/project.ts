/** Decides which files a session's snapshots are of: its whole repository, or else its folder. */
import { realpath } from 'node:fs/promises'
import { Failure } from '../../../shared/problem'
import { homeOf, isWithin } from '../../paths'
import type { Environment } from '../environment'
import { ignoresFolder, openRepository, type Repository } from '../git/repository'

export interface Project {
  root: string
  repository?: Repository
}

export async function findProject(cwd: string, env: Environment): Promise<Project> {
  const [folder, home] = await Promise.all([realpath(cwd), realpath(homeOf(env)).catch(() => homeOf(env))])
  // The home folder holds keys and logins, and no list says which.
  if (isWithin(home, folder)) throw new Failure({ key: 'undo.homeFolder' })
  const repository = await openRepository({ cwd, env })
  const isOwn = repository && !isWithin(home, repository.root) && !(await ignoresFolder(repository))
  return isOwn ? { root: repository.root, repository } : { root: folder }
}
