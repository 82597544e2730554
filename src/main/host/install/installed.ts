/** Adapters that Rejoin installed. Each is an npm project with one dependency, in `adapters/<agent>`. */
import { access, readFile } from 'node:fs/promises'
import { join } from 'node:path'

interface Manifest {
  dependencies?: Record<string, string>
  bin?: string | Record<string, string>
}

export function adapterFolder(dataFolder: string, agent: string): string {
  return join(dataFolder, 'adapters', agent)
}

export function installedAdapter(dataFolder: string, agent: string): Promise<string | undefined> {
  return entryScript(adapterFolder(dataFolder, agent)).catch(() => undefined)
}

/** Rejects unless the project holds a program. */
export async function entryScript(project: string): Promise<string> {
  const [name = ''] = Object.keys((await readManifest(project)).dependencies ?? {})
  const folder = join(project, 'node_modules', name)
  const { bin = {} } = await readManifest(folder)
  const [script] = typeof bin === 'string' ? [bin] : Object.values(bin)
  if (!script) throw new Error(`${name} has no program`)
  await access(join(folder, script))
  return join(folder, script)
}

async function readManifest(folder: string): Promise<Manifest> {
  return JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as Manifest
}
