/** Installs one adapter. It is put together beside its place and moved there whole, so it either works or is absent. */
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { entryScript } from './installed'

/** `make` gets an empty folder, and gives the project that it has made inside it. */
export async function install(
  target: string,
  make: (work: string) => Promise<string>,
  signal?: AbortSignal,
): Promise<void> {
  const prefix = `${target}.partial-`
  await mkdir(dirname(target), { recursive: true })
  for (const name of await readdir(dirname(target))) {
    if (name.startsWith(basename(prefix))) await remove(join(dirname(target), name))
  }
  const work = await mkdtemp(prefix)
  try {
    const project = await make(work)
    await entryScript(project)
    signal?.throwIfAborted()
    if (existsSync(target)) await rename(target, join(work, 'previous'))
    await rename(project, target)
  } finally {
    await remove(work)
  }
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 })
}
