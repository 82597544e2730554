/** Changes a project's files one at a time, each in a single step, and only while it still is as it was read. */
import type { Stats } from 'node:fs'
import { chmod, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises'
import { posix } from 'node:path'
import { modes } from '../../../shared/git'
import { Failure } from '../../../shared/problem'
import { onDisk, toText } from '../git/bytes'
import { parentsOf, type Version } from './changes'
import { obstacleTo, statOf } from './disk'

/** Where a restore writes a file's content before that takes the file's place. */
export function temporaryFor(path: string, restoreId: string): string {
  return posix.join(posix.dirname(path), `.rejoin-${restoreId}.tmp`)
}

export async function removeFile(root: string, path: string, read: Stats | undefined): Promise<void> {
  await requireUnchanged(root, path, read)
  await unlink(onDisk(root, path))
}

interface Replacement {
  version: Version
  content: Buffer
  read: Stats | undefined
  temporary: string
}

export async function putFile(
  root: string,
  path: string,
  { version, content, read, temporary }: Replacement,
): Promise<void> {
  const obstacle = await obstacleTo(root, path)
  if (obstacle !== undefined) throw new Failure({ key: 'undo.inTheWay', values: { path: obstacle } })
  await mkdir(onDisk(root, posix.dirname(path)), { recursive: true })
  const file = onDisk(root, temporary)
  try {
    if (version.mode === modes.link) await symlink(content, file)
    else {
      const permissions = permissionsFor(version, read)
      await writeFile(file, content, {
        flag: 'wx',
        mode: permissions ?? (version.mode === modes.executable ? 0o777 : 0o666),
        flush: true,
      })
      if (permissions !== undefined) await chmod(file, permissions)
    }
    if ((await statOf(root, path))?.isDirectory()) await removeEmptyTree(root, path)
    await requireUnchanged(root, path, read)
    await rename(file, onDisk(root, path))
  } catch (error) {
    await rm(file, { force: true })
    throw error
  }
}

/** Of the folders above removed files, those that are empty now and were made since that time. */
export async function removeNewFolders(root: string, paths: string[], since: number): Promise<void> {
  for (const folder of [...new Set(paths.flatMap(parentsOf))].sort((a, b) => b.length - a.length)) {
    const stats = await statOf(root, folder).catch(() => undefined)
    // Not every disk knows when a folder was made.
    if (stats?.isDirectory() && (stats.birthtimeMs || Infinity) >= since)
      await rmdir(onDisk(root, folder)).catch(() => {})
  }
}

/** Git knows only whether a file is executable. For the rest, a file keeps what it has. */
function permissionsFor({ mode, permissions }: Version, read: Stats | undefined): number | undefined {
  if (permissions !== undefined || !read?.isFile()) return permissions
  const kept = read.mode & 0o777
  if (mode !== modes.executable) return kept & 0o100 ? kept & 0o666 : kept
  return kept & 0o100 ? kept : kept | ((kept & 0o444) >> 2)
}

async function removeEmptyTree(root: string, folder: string): Promise<void> {
  for (const child of await readdir(onDisk(root, folder), { encoding: 'buffer' })) {
    const path = `${folder}/${toText(child)}`
    if (!(await statOf(root, path))?.isDirectory()) throw new Failure({ key: 'undo.inTheWay', values: { path } })
    await removeEmptyTree(root, path)
  }
  await rmdir(onDisk(root, folder))
}

async function requireUnchanged(root: string, path: string, read: Stats | undefined): Promise<void> {
  const now = await statOf(root, path)
  const isSame = (['ino', 'size', 'mtimeMs', 'mode'] as const).every((field) => now?.[field] === read?.[field])
  if (!isSame) throw new Failure({ key: 'undo.changedMeanwhile' })
}
