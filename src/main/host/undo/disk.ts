/** Reads a project's files as they are: no link is followed, and no byte converted. */
import type { Stats } from 'node:fs'
import { lstat, readFile, readlink } from 'node:fs/promises'
import { modes } from '../../../shared/git'
import { onDisk } from '../git/bytes'
import { bounds } from './bounds'
import { parentsOf, type Version } from './changes'

export interface DiskFile extends Omit<Version, 'id'> {
  content: Buffer
}

export type Unread = 'large' | 'unreadable'

/** Undefined where there is nothing. */
export function statOf(root: string, path: string): Promise<Stats | undefined> {
  return lstat(onDisk(root, path)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined
    throw error
  })
}

/** The first of a path's folders that is now a file or a link. What lies behind that is not the project's. */
export async function obstacleTo(root: string, path: string): Promise<string | undefined> {
  for (const parent of parentsOf(path)) {
    const stats = await statOf(root, parent)
    if (!stats?.isDirectory()) return stats && parent
  }
  return undefined
}

/** Undefined where there is no file. */
export async function readDisk(
  root: string,
  path: string,
  stats: Stats | undefined,
): Promise<DiskFile | Unread | undefined> {
  if (!stats || stats.isDirectory()) return undefined
  if (stats.size > bounds.fileBytes) return 'large'
  try {
    if (stats.isSymbolicLink()) return { mode: modes.link, content: await readlink(onDisk(root, path), 'buffer') }
    if (!stats.isFile()) return 'unreadable'
    const mode = stats.mode & 0o100 ? modes.executable : modes.file
    return { mode, permissions: stats.mode & 0o777, content: await readFile(onDisk(root, path)) }
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? undefined : 'unreadable'
  }
}

/** `idOf` names the content, and may store it. */
export async function versionOf(
  { content, ...mode }: DiskFile,
  idOf: (content: Buffer) => string | Promise<string>,
): Promise<Version> {
  return { id: await idOf(content), ...mode }
}

export interface Current {
  file?: DiskFile | Unread
  /** Taken before the file was read. */
  stats?: Stats
}

export async function readCurrent(root: string, path: string): Promise<Current> {
  try {
    const stats = (await obstacleTo(root, path)) === undefined ? await statOf(root, path) : undefined
    return { file: await readDisk(root, path, stats), stats: stats?.isDirectory() ? undefined : stats }
  } catch {
    return { file: 'unreadable' }
  }
}

/** A few at a time, which bounds memory and open files. */
export async function mapFew<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = []
  const queue = items.entries()
  async function worker() {
    for (const [index, item] of queue) results[index] = await work(item)
  }
  await Promise.all(Array.from({ length: 8 }, worker))
  return results
}
