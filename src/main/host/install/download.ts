/** Makes a folder an npm project that holds one adapter, for this machine or another. */
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Platform } from '../../../shared/ipc/install'
import type { Environment } from '../environment'
import type { Job } from './jobs'
import { npmInstall } from './npm'

const progressMs = 500

/** Gives the project, which is inside `work`. */
export async function download(job: Job, work: string, platform: Platform, env: Environment): Promise<string> {
  const { package: wanted, signal, onProgress } = job
  const [project, cache] = [join(work, 'project'), join(work, 'cache')]
  // npm does not know the total beforehand.
  const timer = setInterval(
    () =>
      void sizeOf(cache).then(
        (bytes) => onProgress({ bytes }),
        () => {},
      ),
    progressMs,
  )
  try {
    await mkdir(project, { recursive: true })
    await writeFile(join(project, 'package.json'), JSON.stringify({ dependencies: { [wanted.name]: wanted.version } }))
    await npmInstall(project, cache, platform, env, signal)
    await checkBinaries(project, platform)
    return project
  } finally {
    clearInterval(timer)
  }
}

/** An agent's binary is an optional package for each platform, and npm reports success when that one fails to arrive. */
async function checkBinaries(project: string, { os, cpu }: Platform): Promise<void> {
  const lock = await readFile(join(project, 'package-lock.json'), 'utf8')
  const { packages } = JSON.parse(lock) as { packages: Record<string, { optionalDependencies?: object }> }
  for (const [folder, { optionalDependencies = {} }] of Object.entries(packages)) {
    const builds = Object.keys(optionalDependencies).filter((name) => name.includes(`${os}-${cpu}`))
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
