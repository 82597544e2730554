/**
 * Starts a working copy's index from the repository's, so that the first snapshot reads only what git does not hold
 * byte for byte. The repository is only read.
 */
import { join } from 'node:path'
import { modes } from '../../../shared/git'
import { fromRecords, toRecords } from '../git/bytes'
import type { Repository } from '../git/repository'
import { gitText, runGit } from '../git/run'
import { copyIndex } from '../git/working-tree'
import { Slices } from '../slices'
import { bounds } from './bounds'
import { type ObjectStore, sizesOf } from './object-store'

interface IndexEntry {
  path: string
  mode: string
  id: string
  /** Of the file on disk. Absent where git was told not to look at it, or it has a conflict. */
  size?: number
}

export function objectsOf({ commonDir }: Repository): string {
  return join(commonDir, 'objects')
}

/** The settings that decide which files git sees. */
export async function visibilitySettings(repository: Repository): Promise<Record<string, string>> {
  const args = ['config', '-z', '--get-regexp', String.raw`^core\.(excludesfile|ignorecase|precomposeunicode)$`]
  const { stdout } = await runGit(repository, args, { expect: [0, 1] })
  const pairs = fromRecords(stdout).map((record) => /^core\.(\w+)(?:\n(.*))?$/s.exec(record) ?? [])
  return Object.fromEntries(pairs.map(([, key = '', value = 'true']) => [key, value]))
}

/** Gives the entries whose blobs the index now borrows from the repository. */
export async function seedIndex(store: ObjectStore, repository: Repository): Promise<IndexEntry[]> {
  const index = join(store.folder, 'index')
  await copyIndex(repository, index)
  const copy = { ...repository, variables: { ...repository.variables, GIT_INDEX_FILE: index } }
  const plain = ['--no-split-index', '--no-untracked-cache', '--no-fsmonitor', '--force-write-index']
  await gitText(copy, ['-c', 'index.sparse=false', 'update-index', ...plain])
  const [listing, withFilter] = await Promise.all([
    runGit(copy, ['ls-files', '-z', '--stage', '-v', '--debug']),
    runGit(copy, ['ls-files', '-z', '--', ':(exclude,attr:!filter)']),
  ])
  const entries = await parseEntries(fromRecords(Buffer.concat([listing.stdout, Buffer.of(0)])))
  const filtered = new Set(fromRecords(withFilter.stdout))
  const ids = entries.filter(({ mode }) => mode !== modes.submodule).map(({ id }) => id)
  const sizes = await sizesOf(store.place([objectsOf(repository)]), [...new Set(ids)])

  // Any conversion but a filter's changes the size. On Windows no file reads as executable, and a link may be a plain file.
  const isExact = ({ path, mode, id, size = Infinity }: IndexEntry) =>
    size <= bounds.fileBytes &&
    size === sizes.get(id) &&
    !filtered.has(path) &&
    (mode === modes.file || process.platform !== 'win32')
  const { exact = [], others = [] } = Object.groupBy(entries, (entry) => (isExact(entry) ? 'exact' : 'others'))
  // An entry without a time makes git look at the file. A submodule is taken out, so that git never enters it.
  const empty = await store.write(Buffer.alloc(0))
  const lines = others.map(({ path, mode }) => `${mode === modes.submodule ? 0 : modes.file} ${empty}\t${path}`)
  await updateIndex(store, repository.root, lines)
  return exact
}

/** Each line is `<mode> <id>\t<path>`. A mode of 0 takes the path out. */
export async function updateIndex(store: ObjectStore, root: string, lines: string[]): Promise<void> {
  if (lines.length === 0) return
  const options = { input: toRecords(lines), env: { GIT_WORK_TREE: root } }
  await runGit(store.place(), ['update-index', '-z', '--index-info'], options)
}

/** `--debug` prints an entry's times and size after its end, and so at the start of the next record. */
async function parseEntries(records: string[]): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = []
  const slices = new Slices()
  for (const [at, record] of records.entries()) {
    const [, tag, mode = '', id = '', path] = /(?:^|\n)(\S) (\d+) (\w+) \d\t(.*)$/s.exec(record) ?? []
    const size = tag === 'H' ? /^ {2}size: (\d+)/m.exec(records[at + 1] ?? '')?.[1] : undefined
    if (path !== undefined) entries.push({ path, mode, id, size: size === undefined ? undefined : Number(size) })
    if (slices.isOver) await slices.next()
  }
  return entries
}
