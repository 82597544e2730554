/** Works out the files that reverting a change needs. It refuses a change that is no longer what Changes showed. */
import { type FileVersion, modes } from '../../../shared/git'
import type { ParsedInput } from '../../../shared/ipc'
import { Failure, type Problem } from '../../../shared/problem'
import { fromRecords, toBytes, toRecords, toText } from '../git/bytes'
import type { Repository } from '../git/repository'
import { gitText, runGit } from '../git/run'
import { type Change, change, isSafePath, nameOf, type Version } from './changes'
import { type DiskFile, readCurrent } from './disk'
import { withoutHunk } from './hunk'
import { areOneFile } from './letter-case'
import { objectId, type ObjectStore } from './object-store'
import type { Wanted } from './restore'

/** Where the two sides of a change come from. */
export interface Sides {
  /** Whether the file is the version that was shown. */
  matches(file: DiskFile, shown: FileVersion): Promise<boolean>
  /** The old version, as it would be on disk. */
  old(shown: FileVersion): Promise<Version>
}

type Request = Pick<ParsedInput<'undo.revert'>, 'file' | 'hunk'>

const stale = () => new Failure({ key: 'undo.stale' })

export async function revertOf(
  root: string,
  store: ObjectStore,
  sides: Sides,
  { file, hunk }: Request,
): Promise<Wanted[]> {
  const { before, after } = file
  const odd = [before, after].find((side) => side && (!isSafePath(side.path) || side.mode === modes.submodule))
  if (odd) throw new Failure({ key: 'undo.notAFile', values: { path: odd.path } })
  if (!after) return before ? [{ path: before.path, seen: '', version: await sides.old(before) }] : []

  const { path } = after
  const { file: now } = await readCurrent(root, path)
  if (typeof now === 'string') throw new Failure({ key: `undo.cannotKeep.${now}` })
  if (!now) throw stale()
  const { content, ...mode } = now
  const seen = nameOf({ ...mode, id: objectId(store.format, content) })
  if (hunk && before && ![before, after, now].some((side) => side.mode === modes.link)) {
    const text = withoutHunk(toText(content), hunk)
    if (text === undefined) throw stale()
    return [{ path, seen, version: { ...mode, id: await store.write(toBytes(text)) } }]
  }
  if (!(await sides.matches(now, after))) throw stale()
  const version = before && (await sides.old(before))
  // Where the old name still leads to the file, it would seem to be back already, and the file would only be removed.
  return before && before.path !== path && !(await areOneFile(root, before.path, path))
    ? [
        { path, seen },
        { path: before.path, seen: '', version },
      ]
    : [{ path, seen, version }]
}

export function snapshotSides(store: ObjectStore, changes: Change[]): Sides {
  return {
    matches: async ({ content }, { id }) => objectId(store.format, content) === id,
    async old({ path, id }) {
      const version = changes.find((one) => one.path === path)?.before
      if (version?.id !== id) throw stale()
      return version
    },
  }
}

/** Git's versions are converted as in a checkout. `question` is why the folder's filters may not run. */
export function gitSides(store: ObjectStore, repository: Repository, question: Problem | undefined): Sides {
  async function requireFilter(path: string): Promise<void> {
    if (!question || repository.skippedFilters.length === 0) return
    const { stdout } = await runGit(repository, ['check-attr', '-z', '--stdin', 'filter'], { input: toRecords([path]) })
    if (repository.skippedFilters.includes(fromRecords(stdout)[2] ?? '')) throw new Failure(question)
  }
  return {
    async matches({ content }, { path, id }) {
      if (objectId(store.format, content) === id) return true
      await requireFilter(path)
      return (await gitText(repository, ['hash-object', '--stdin', `--path=${path}`], { input: content })) === id
    },
    async old(shown) {
      const version = change.shape.before.unwrap().parse(shown)
      await requireFilter(shown.path)
      const how = version.mode === modes.link ? ['blob'] : ['--filters', `--path=${shown.path}`]
      const { stdout } = await runGit(repository, ['cat-file', ...how, version.id])
      return { ...version, id: await store.write(stdout) }
    },
  }
}
