/** Compares the files on disk, untracked ones too, with a commit. Nothing is written to the repository. */
import { access, constants, copyFile, lstat, mkdtemp, rm, stat, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { modes } from '../../../shared/git'
import { Failure } from '../../../shared/problem'
import { limits } from '../limits'
import { fromRecords, onDisk, toRecords } from './bytes'
import { type FilePatch, largestTextBytes, runDiff } from './diff'
import { type Repository, submoduleOption } from './repository'
import { runGit } from './run'

export interface WorkingChanges {
  files: FilePatch[]
  conflicted: string[]
  /** How many untracked files are past the limit. */
  leftOut: number
}

/** More than this is a folder that should have been ignored. */
export const mostUntracked = 5000

/** A filter can wait for ever, as for a password, so git's time is limited. */
export async function diffWorkingTree(repository: Repository, base: string): Promise<WorkingChanges> {
  const late = AbortSignal.timeout(limits.compare)
  const limited = { ...repository, signal: repository.signal ? AbortSignal.any([repository.signal, late]) : late }
  // A file that goes while git is reading it fails the whole comparison, and agents delete files all the time.
  return compare(limited, base)
    .catch(() => compare(limited, base))
    .catch((error: unknown) => {
      throw late.aborted ? new Failure({ key: 'git.tooSlow', remedies: ['retry'] }) : error
    })
}

async function compare(repository: Repository, base: string): Promise<WorkingChanges> {
  const args = [
    'ls-files',
    '-z',
    '-t',
    '--unmerged',
    ...(repository.hidesUntracked ? [] : ['--others', '--exclude-standard']),
  ]
  const diff = (place: Repository, tree: string) => runDiff(place, 'diff-index', [...submoduleOption(repository), tree])
  const [listed, tracked] = await Promise.all([runGit(repository, args), diff(repository, base)])
  const records = fromRecords(listed.stdout)
  const untracked = records.filter((record) => record.startsWith('? ')).map((record) => record.slice(2))
  const unmerged = records.filter((record) => !record.startsWith('? '))
  const examined = await Promise.all(withinLimit(untracked).map((path) => examine(repository, path)))
  const comparable = examined.filter((found) => typeof found === 'string')
  let files = tracked
  if (comparable.length > 0) {
    // A file that has gone may be an untracked one now, which git only sees if it compares them all together.
    const mayHaveMoved = tracked.some(({ change }) => change.kind === 'deleted' || change.kind === 'renamed')
    files = mayHaveMoved
      ? await withIndex(repository, 'copy', comparable, (place) => diff(place, base))
      : [
          ...tracked,
          ...(await withIndex(repository, 'empty', comparable, (place) => diff(place, repository.emptyTree))),
        ]
  }
  return {
    files: [...files, ...examined.filter((found) => typeof found === 'object')],
    conflicted: [...new Set(unmerged.map((record) => record.slice(record.indexOf('\t') + 1)))],
    leftOut: untracked.length - examined.length,
  }
}

/** Over the limit, the files of the most crowded top folders are the ones left out. */
function withinLimit(paths: string[]): string[] {
  if (paths.length <= mostUntracked) return paths
  const folders = [...Map.groupBy(paths, (path) => path.split('/', 1)[0]).values()]
  return folders
    .sort((a, b) => a.length - b.length)
    .flat()
    .slice(0, mostUntracked)
}

/** Gives the path if git can compare it. A huge file would hold up the others, and an unreadable one would hide them. */
async function examine(repository: Repository, listed: string): Promise<string | FilePatch | undefined> {
  const path = listed.replace(/\/$/, '')
  const file = onDisk(repository.root, path)
  const stats = await lstat(file).catch(() => undefined)
  if (!stats) return undefined
  if (stats.isSymbolicLink()) return path
  const isReadable = () =>
    access(file, constants.R_OK).then(
      () => true,
      () => false,
    )
  if (stats.isFile() && stats.size <= largestTextBytes && (await isReadable())) return path
  const after = { path, mode: stats.isDirectory() ? modes.submodule : modes.file, id: `${stats.size}-${stats.mtimeMs}` }
  return { change: { path, kind: 'added', after, binary: true, added: 0, removed: 0 }, patch: Buffer.alloc(0) }
}

/** Git compares only what an index names, so `work` gets a temporary one to which `paths` are added. */
async function withIndex<T>(
  repository: Repository,
  start: 'copy' | 'empty',
  paths: string[],
  work: (place: Repository) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'rejoin-index-'))
  try {
    const index = join(folder, 'index')
    if (start === 'copy') await copyIndex(repository, index)
    const place = { ...repository, variables: { ...repository.variables, GIT_INDEX_FILE: index } }
    // An entry without a time counts as changed, so git reads the file.
    const input = toRecords(paths.map((path) => `${modes.file} ${repository.emptyBlob}\t${path}`))
    await runGit(place, ['-c', 'index.skipHash=true', 'update-index', '-z', '--index-info'], { input })
    return await work(place)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The copy is no younger than the index, since git goes by that time to catch a file that changed in the same moment. */
export async function copyIndex({ gitDir }: Repository, to: string): Promise<void> {
  const index = join(gitDir, 'index')
  const stats = await stat(index).catch(() => undefined)
  if (!stats) return
  await copyFile(index, to)
  await utimes(to, stats.atime, new Date(Math.floor(stats.mtimeMs)))
}
