/** What a checkout holds that no commit does. */
import { lstatSync } from 'node:fs'
import { readFile, readlink } from 'node:fs/promises'
import { join } from 'node:path'
import { openRepository, operationOf } from '../git/repository'
import { type GitPlace, gitText } from '../git/run'
import { diffWorkingTree } from '../git/working-tree'
import { gitPaths } from './checkouts'

/** A larger ignored file is listed without being compared. */
const mostComparedBytes = 16 * 1024 * 1024

export function exists(path: string): boolean {
  try {
    return Boolean(lstatSync(path))
  } catch {
    return false
  }
}

export async function isMidway(place: GitPlace): Promise<boolean> {
  const repository = await openRepository(place)
  return repository !== undefined && (await operationOf(repository)) !== undefined
}

/** Whatever the user's config hides, and with edits to files that git was told to overlook. */
export async function uncommitted(place: GitPlace): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none']
  const [entries, index] = await Promise.all([gitPaths(place, status), gitPaths(place, ['ls-files', '-z', '-v', '-s'])])
  const changed = entries.map((entry) => entry.slice(3))
  for (const entry of index) {
    const [, blob, path] = /^[a-zS] \d+ (\w+) \d\t(.*)$/s.exec(entry) ?? []
    if (!path || !exists(join(place.cwd, path))) continue
    if (blob !== (await gitText(place, ['hash-object', '--', path], { expect: [0, 128] }))) changed.push(path)
  }
  return changed
}

/** Files that are as the last commit has them while the index has something else, as after a revert. Changes lists none. */
export async function onlyStaged(place: GitPlace): Promise<string[]> {
  const staged = await gitPaths(place, ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--'])
  const repository = staged.length > 0 && (await openRepository(place, true))
  if (!repository) return []
  const { files } = await diffWorkingTree({ ...repository, hidesUntracked: false }, 'HEAD')
  const listed = new Set(files.flatMap(({ change }) => [change.path, change.before?.path]))
  return staged.filter((path) => !listed.has(path))
}

/** Ignored files and folders, apart from the files that the other checkout has too, and that the merge has not `touched`. */
export async function ignoredOnlyIn(place: GitPlace, other: string, touched: string[]): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching']
  const ignored = (await gitPaths(place, status)).flatMap((entry) => (entry.startsWith('!!') ? entry.slice(3) : []))
  const own: string[] = []
  const going = new Set(touched)
  for (const path of ignored) {
    if (going.has(path) || !(await isSame(join(place.cwd, path), join(other, path)).catch(() => false))) own.push(path)
  }
  return own
}

async function isSame(one: string, other: string): Promise<boolean> {
  const [a, b] = [lstatSync(one), lstatSync(other)]
  if (a.isSymbolicLink()) return (await readlink(one)) === (await readlink(other))
  if (!a.isFile() || !b.isFile() || a.size !== b.size || a.size > mostComparedBytes) return false
  return (await readFile(one)).equals(await readFile(other))
}
