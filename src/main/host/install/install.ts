/** Installs one adapter. It is put together beside its place and moved there whole, so it either works or is absent. */
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Environment } from '../environment'
import { entryScript } from './installed'
import { npmInstall } from './npm'

const progressMs = 500

interface Installation {
  target: string
  package: { name: string; version: string }
  env: Environment
  signal: AbortSignal
  /** How much has been downloaded. npm does not know the total beforehand. */
  onProgress: (bytes: number) => void
}

export async function install({ target, package: wanted, env, signal, onProgress }: Installation): Promise<void> {
  const prefix = `${target}.partial-`
  await mkdir(dirname(target), { recursive: true })
  for (const name of await readdir(dirname(target))) {
    if (name.startsWith(basename(prefix))) await remove(join(dirname(target), name))
  }
  const work = await mkdtemp(prefix)
  const [project, cache] = [join(work, 'project'), join(work, 'cache')]
  const timer = setInterval(() => void sizeOf(cache).then(onProgress, () => {}), progressMs)
  try {
    await mkdir(project)
    await writeFile(join(project, 'package.json'), JSON.stringify({ dependencies: { [wanted.name]: wanted.version } }))
    await npmInstall(project, cache, env, signal)
    await entryScript(project)
    await checkBinaries(project)
    signal.throwIfAborted()
    if (existsSync(target)) await rename(target, join(work, 'previous'))
    await rename(project, target)
  } finally {
    clearInterval(timer)
    await remove(work)
  }
}

/** An agent's binary is an optional package for each platform, and npm reports success when that one fails to arrive. */
async function checkBinaries(project: string): Promise<void> {
  const lock = await readFile(join(project, 'package-lock.json'), 'utf8')
  const { packages } = JSON.parse(lock) as { packages: Record<string, { optionalDependencies?: object }> }
  for (const [folder, { optionalDependencies = {} }] of Object.entries(packages)) {
    const builds = Object.keys(optionalDependencies).filter((name) =>
      name.includes(`${process.platform}-${process.arch}`),
    )
    const arrived = (name: string) =>
      [folder, ''].some((parent) => existsSync(join(project, parent, 'node_modules', name, 'package.json')))
    if (builds.length > 0 && !builds.some(arrived)) throw new Error(`${builds[0]} could not be downloaded`)
  }
}

async function sizeOf(folder: string): Promise<number> {
  const files = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile())
  const sizes = await Promise.all(files.map(async ({ parentPath, name }) => (await stat(join(parentPath, name))).size))
  return sizes.reduce((sum, size) => sum + size, 0)
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
