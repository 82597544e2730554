/** Compares the files on disk, untracked ones too, with a commit. Nothing is written to the repository. */
import { access, constants, copyFile, lstat, mkdtemp, rm, stat, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { modes } from '../../../shared/git'
import { fromRecords, toBytes, toRecords } from './bytes'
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

export async function diffWorkingTree(
  repository: Repository,
  base: string,
  signal?: AbortSignal,
): Promise<WorkingChanges> {
  const args = [
    'ls-files',
    '-z',
    '-t',
    '--unmerged',
    ...(repository.hidesUntracked ? [] : ['--others', '--exclude-standard']),
  ]
  const records = fromRecords((await runGit(repository, args, { signal })).stdout)
  const untracked = records.filter((record) => record.startsWith('? ')).map((record) => record.slice(2))
  const unmerged = records.filter((record) => !record.startsWith('? '))
  const examined = await Promise.all(withinLimit(untracked).map((path) => examine(repository, path)))
  const comparable = examined.filter((found) => typeof found === 'string')
  const files = await withUntracked(repository, comparable, (place) =>
    runDiff(place, 'diff-index', [...submoduleOption(repository), base], { signal }),
  )
  return {
    files: [...files, ...examined.filter((found) => typeof found === 'object')],
    conflicted: [...new Set(unmerged.map((record) => record.slice(record.indexOf('\t') + 1)))],
    leftOut: untracked.length - examined.length,
  }
}

/** A path for `node:fs`, which takes a name that is not UTF-8 only as bytes. */
export function onDisk({ root }: Repository, path: string): Buffer {
  return toBytes(join(root, path))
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
  const file = onDisk(repository, path)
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

/** Git compares only what an index names, so `work` gets a copy of the index that names `paths` too. */
async function withUntracked<T>(
  repository: Repository,
  paths: string[],
  work: (place: Repository) => Promise<T>,
): Promise<T> {
  if (paths.length === 0) return work(repository)
  const folder = await mkdtemp(join(tmpdir(), 'rejoin-index-'))
  try {
    const copy = join(folder, 'index')
    await copyIndex(repository, copy)
    const place = { ...repository, variables: { ...repository.variables, GIT_INDEX_FILE: copy } }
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
