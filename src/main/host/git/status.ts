import { fromRecords } from './bytes'
import { type Repository, submoduleOption } from './repository'
import { runGit } from './run'

export interface StatusEntry {
  /** From the root. A repository inside this one ends in `/`. */
  path: string
  /** The two letters of `git status --short`: the index, then the working tree. `??` is untracked. */
  code: string
}

/** Each file that differs from HEAD or the index, and each untracked one. A rename is its two halves. */
export async function status(repository: Repository, signal?: AbortSignal): Promise<StatusEntry[]> {
  const args = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', ...submoduleOption(repository)]
  const { stdout } = await runGit(repository, args, { signal })
  return fromRecords(stdout).map((record) => ({ code: record.slice(0, 2), path: record.slice(3) }))
}
