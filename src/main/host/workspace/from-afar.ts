/** What a window on another computer cannot do with its own system's dialogs and files. */
import { randomUUID } from 'node:crypto'
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { Failure, messageOf } from '../../../shared/problem'
import { expandHome } from '../../paths'

const mostFolders = 5000
const keptMs = 30 * 24 * 60 * 60 * 1000

export async function listFolders(typed: string, home: string): Promise<{ path: string; names: string[] }> {
  const path = resolve(home, expandHome(typed, home))
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new Failure({ key: 'machines.noFolder', values: { folder: path }, detail: messageOf(error) })
  })
  const isFolder = (name: string) =>
    stat(join(path, name)).then(
      (found) => found.isDirectory(),
      () => false,
    )
  const names: string[] = []
  for (const entry of entries) {
    if (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(entry.name)))) names.push(entry.name)
  }
  return { path, names: names.sort().slice(0, mostFolders) }
}

/** Each goes in a folder of its own, so that it keeps its name. */
export async function receiveFile(folder: string, name: string, data: string): Promise<string> {
  const own = join(folder, randomUUID())
  const path = join(own, basename(name).replace(/^\.{0,2}$/, 'file'))
  try {
    await mkdir(own, { recursive: true })
    await writeFile(path, data, 'base64')
  } catch (error) {
    await rm(own, { recursive: true, force: true })
    throw new Failure({ key: 'machines.notReceived', values: { name }, detail: messageOf(error) })
  }
  deleteOld(folder).catch(() => {})
  return path
}

async function deleteOld(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name)
    if (Date.now() - (await stat(path)).mtimeMs > keptMs) await rm(path, { recursive: true })
  }
}
