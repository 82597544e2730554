/**
 * Which of the sessions' folders are gone, and which are in a worktree. Asking never waits for the disk, since a folder
 * may be on a dead mount.
 */
import { stat } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { known } from '../../../shared/rows'
import type { SessionSummary, Worktree } from '../../../shared/session'
import { isCheckout, locateFolder } from '../agents/project-folder'

type Marks = Pick<SessionSummary, 'folderMissing' | 'worktree'>

/** Where Rejoin, Claude Code and many people keep worktrees. Of one that has been removed, only its path is left. */
const usualPlace = /^((.+?)(?:[\\/]\.claude[\\/]|[\\/]?\.)worktrees[\\/][^\\/]+)(.*)$/s

export class Folders {
  readonly #marks = new Map<string, Marks>()
  readonly #located = new Set<string>()
  readonly #changed: (cwd: string) => void

  constructor(changed: (cwd: string) => void) {
    this.#changed = changed
  }

  /** None until the disk has answered. */
  marksOf(cwd: string): Marks {
    if (!this.#marks.has(cwd)) void this.check(cwd)
    return this.#marks.get(cwd) ?? {}
  }

  async check(cwd: string): Promise<void> {
    if (!this.#marks.has(cwd)) this.#marks.set(cwd, {})
    if (cwd === '') return
    const folderMissing = (await isMissing(cwd)) || undefined
    const earlier = this.#marks.get(cwd)
    if (folderMissing === earlier?.folderMissing && this.#located.has(cwd)) return
    const worktree = folderMissing ? await removedWorktree(cwd) : await worktreeOf(cwd).catch(() => undefined)
    const marks = known({ folderMissing, worktree })
    this.#located.add(cwd)
    if (isDeepStrictEqual(marks, this.#marks.get(cwd))) return
    this.#marks.set(cwd, marks)
    this.#changed(cwd)
  }

  async checkAll(): Promise<void> {
    for (const cwd of this.#marks.keys()) await this.check(cwd)
  }
}

function isMissing(folder: string): Promise<boolean> {
  return stat(folder).then(
    (stats) => !stats.isDirectory(),
    ({ code }: NodeJS.ErrnoException) => code === 'ENOENT' || code === 'ENOTDIR',
  )
}

async function worktreeOf(cwd: string): Promise<Worktree | undefined> {
  const { path, checkout, repository } = await locateFolder(cwd)
  if (!checkout || !repository || checkout === repository) return undefined
  return { top: checkout, project: join(repository, relative(checkout, path)) }
}

async function removedWorktree(cwd: string): Promise<Worktree | undefined> {
  const [, top, repository, below] = usualPlace.exec(cwd) ?? []
  if (!top || !repository || !(await isMissing(top)) || !isCheckout(repository)) return undefined
  return { top, project: repository + below }
}
