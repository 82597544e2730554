/** Git's answer for each scope. */
import { access, realpath } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import type { ChangeScope, Comparison } from '../../../shared/ipc/review'
import { unmasked } from '../../../shared/printable'
import type { Problem } from '../../../shared/problem'
import { baseOf } from '../git/base'
import { fromRecords, toRecords } from '../git/bytes'
import { diffTrees, type FilePatch } from '../git/diff'
import { currentBranch, operationOf, type Repository } from '../git/repository'
import { type GitPlace, gitText, runGit } from '../git/run'
import { diffWorkingTree, mostUntracked } from '../git/working-tree'
import type { Span } from '../undo/span'

export interface Compared extends Omit<Comparison, 'kind' | 'id' | 'files'> {
  /** Where the old contents can be read. */
  place: GitPlace
  patches: FilePatch[]
  conflicted?: string[]
}

export async function compareUncommitted(repository: Repository): Promise<Compared> {
  const compared = await compareFiles(repository, repository.head ?? repository.emptyTree)
  const first: Problem[] = repository.head ? [] : [{ key: 'review.note.noCommit' }]
  return { ...compared, scope: { kind: 'uncommitted' }, notes: [...first, ...compared.notes] }
}

/** From where the branch left its base to the files on disk. Undefined if it has no base. */
export async function compareBranch(repository: Repository): Promise<Compared | undefined> {
  if (!repository.head) return undefined
  const branch = await currentBranch(repository)
  const base = await baseOf(repository, branch)
  if (!base) return undefined
  const tips = [repository.head, base.ref, ...(base.published ? [base.published] : [])]
  const start = await gitText(repository, ['merge-base', ...tips], { expect: [0, 1] })
  if (!start) return undefined
  return { ...(await compareFiles(repository, start)), scope: { kind: 'branch' }, branch, base: base.name }
}

/** From the snapshot before a turn, or a session's first, to the one after. */
export async function compareSpan(span: Span, scope: ChangeScope, cwd: string): Promise<Compared> {
  const { place, root, before, after, turn, running, partial, mixed } = span
  const [patches, folder] = await Promise.all([diffTrees(place, before, after), realpath(cwd).catch(() => cwd)])
  const inside = relative(root, folder).replaceAll(sep, '/')
  const notes: Problem[] = []
  if (partial) notes.push({ key: 'review.note.partial' })
  if (mixed.length > 0) notes.push({ key: 'review.note.mixed', detail: mixed.map(unmasked).join('\n') })
  return {
    scope: scope.kind === 'turn' ? { kind: 'turn', turn } : scope,
    place,
    root,
    prefix: inside && `${inside}/`,
    patches,
    live: running,
    notes: scope.kind === 'session' ? notes : [],
  }
}

async function compareFiles(repository: Repository, commit: string): Promise<Omit<Compared, 'scope'>> {
  const [{ files, conflicted, leftOut }, operation] = await Promise.all([
    diffWorkingTree(repository, commit),
    operationOf(repository),
  ])
  const notes: Problem[] = []
  if (operation) notes.push({ key: 'review.note.operation', values: { operation } })
  if (repository.hidesUntracked) notes.push({ key: 'review.note.noUntracked' })
  if (leftOut > 0) notes.push({ key: 'review.note.leftOut', values: { count: leftOut, most: mostUntracked } })
  if (await wouldFilter(repository, files)) notes.push({ key: 'review.note.unfiltered' })
  if (!repository.trusted && (await hasSubmodules(repository))) notes.push({ key: 'review.note.submodules' })
  const { root, prefix } = repository
  return { place: repository, root, prefix, patches: files, conflicted, operation, live: true, notes }
}

/** Without its filter, such as Git LFS, a file can differ from what git has stored although nobody changed it. */
async function wouldFilter(repository: Repository, files: FilePatch[]): Promise<boolean> {
  if (repository.skippedFilters.length === 0 || files.length === 0) return false
  const input = toRecords(files.map(({ change }) => change.path))
  const { stdout } = await runGit(repository, ['check-attr', '-z', '--stdin', 'filter'], { input })
  return fromRecords(stdout).some((field, index) => index % 3 === 2 && repository.skippedFilters.includes(field))
}

function hasSubmodules({ root }: Repository): Promise<boolean> {
  return access(join(root, '.gitmodules')).then(
    () => true,
    () => false,
  )
}
