/**
 * A git directory of Rejoin's own. Git reads no settings there but these, so it converts nothing and runs nothing.
 * Objects are written without starting git, which keeps that off the way of a send.
 */
import { createHash } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { deflate } from 'node:zlib'
import { Failure } from '../../../shared/problem'
import type { Environment } from '../environment'
import { toBytes } from '../git/bytes'
import { type GitPlace, gitText, runGit } from '../git/run'
import type { Version } from './changes'

export const objectFormats = ['sha1', 'sha256'] as const
export type ObjectFormat = (typeof objectFormats)[number]

const batchBytes = 32 * 1024 * 1024

export class ObjectStore {
  readonly folder: string
  readonly format: ObjectFormat
  /** Of all that has been written, before compression. */
  bytes = 0
  readonly #env: Environment
  readonly #written = new Map<string, Promise<void>>()

  constructor(folder: string, format: ObjectFormat, env: Environment) {
    this.folder = folder
    this.format = format
    this.#env = env
  }

  get objects(): string {
    return join(this.folder, 'objects')
  }

  /** `core` is added to that section of the settings. */
  async create(core: Record<string, string> = {}): Promise<this> {
    const folders = ['objects/pack', 'refs', 'info', 'empty']
    await Promise.all(folders.map((name) => mkdir(join(this.folder, name), { recursive: true, mode: 0o700 })))
    const files = {
      HEAD: 'ref: refs/heads/files\n',
      config: settingsFile(this.format, core),
      // It outranks the project's own attributes.
      'info/attributes': '* -text -filter -ident -working-tree-encoding\n',
    }
    await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(this.folder, name), text)))
    return this
  }

  /** Git also finds there the objects in the `borrowed` folders. */
  place(borrowed: readonly string[] = []): GitPlace {
    const variables = {
      GIT_DIR: this.folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.map((folder) => JSON.stringify(folder)).join(delimiter),
      GIT_CONFIG_GLOBAL: join(this.folder, 'no-config'),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_COUNT: '0',
      GIT_CONFIG_PARAMETERS: '',
    }
    return { cwd: this.folder, env: this.#env, variables }
  }

  async write(content: Buffer, type = 'blob'): Promise<string> {
    const id = objectId(this.format, content, type)
    if (!this.#written.has(id)) {
      this.bytes += content.length
      const writing = this.#writeLoose(id, Buffer.concat([headerOf(type, content), content]))
      this.#written.set(id, writing)
      writing.catch(() => this.#written.delete(id))
    }
    await this.#written.get(id)
    return id
  }

  /** Where one name is both a file and a folder, the folder is kept. */
  async writeTree(files: readonly (readonly [path: string, version: Version])[]): Promise<string> {
    const entries: { order: Buffer; bytes: Buffer }[] = []
    for (const [name, group] of Map.groupBy(files, ([path]) => path.split('/', 1)[0] ?? '')) {
      const inside = group.flatMap(([path, file]) =>
        path === name ? [] : [[path.slice(name.length + 1), file] as const],
      )
      const file = inside.length === 0 ? group[0]?.[1] : undefined
      const { mode, id } = file ?? { mode: '40000', id: await this.writeTree(inside) }
      const bytes = Buffer.concat([toBytes(`${mode} ${name}\0`), Buffer.from(id, 'hex')])
      entries.push({ order: toBytes(file ? name : `${name}/`), bytes })
    }
    entries.sort((a, b) => a.order.compare(b.order))
    return this.write(Buffer.concat(entries.map(({ bytes }) => bytes)), 'tree')
  }

  async #writeLoose(id: string, object: Buffer): Promise<void> {
    const folder = join(this.objects, id.slice(0, 2))
    const [packed] = await Promise.all([promisify(deflate)(object, { level: 1 }), mkdir(folder, { recursive: true })])
    await writeFile(join(folder, id.slice(2)), packed)
  }
}

export function objectId(format: ObjectFormat, content: Buffer, type = 'blob'): string {
  return createHash(format).update(headerOf(type, content)).update(content).digest('hex')
}

export function formatOf(id: string): ObjectFormat {
  return id.length === 64 ? 'sha256' : 'sha1'
}

/** An object that is missing has none. */
export async function sizesOf(place: GitPlace, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map()
  const args = ['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)']
  const answers = await gitText(place, args, { input: linesOf(ids) })
  return new Map([...answers.matchAll(/^(\w+) (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]))
}

/** In the order asked for, with only a few in memory at a time. */
export async function* readBlobs(place: GitPlace, ids: readonly string[]): AsyncGenerator<Buffer, undefined> {
  const sizes = await sizesOf(place, ids)
  if (!ids.every((id) => sizes.has(id))) throw new Failure({ key: 'undo.damaged' })
  for (let next = 0; next < ids.length;) {
    const batch: string[] = []
    for (let bytes = 0; next < ids.length && bytes < batchBytes; next++) {
      const id = ids[next] ?? ''
      batch.push(id)
      bytes += sizes.get(id) ?? 0
    }
    const { stdout } = await runGit(place, ['cat-file', '--buffer', '--batch'], { input: linesOf(batch) })
    let end = -1
    for (const id of batch) {
      const start = stdout.indexOf('\n', end + 1) + 1
      end = start + (sizes.get(id) ?? 0)
      const content = stdout.subarray(start, end)
      if (objectId(formatOf(id), content) !== id) throw new Failure({ key: 'undo.damaged' })
      yield content
    }
  }
}

/** Writes `<prefix>-<hash>.pack` and its index, which then need no other object. */
export async function writePack(
  place: GitPlace,
  ids: readonly string[],
  prefix: string,
  signal?: AbortSignal,
): Promise<void> {
  if (ids.length > 0)
    await runGit(place, ['pack-objects', '--quiet', '--window=0', prefix], { input: linesOf(ids), signal })
}

function headerOf(type: string, content: Buffer): Buffer {
  return Buffer.from(`${type} ${content.length}\0`)
}

function linesOf(ids: readonly string[]): string {
  return `${ids.join('\n')}\n`
}

function settingsFile(format: ObjectFormat, core: Record<string, string>): string {
  const isPosix = String(process.platform !== 'win32')
  const settings = {
    repositoryFormatVersion: format === 'sha1' ? '0' : '1',
    fileMode: isPosix,
    symlinks: isPosix,
    longPaths: 'true',
    compression: '1',
    // The index is never checked out, so it may hold any name that the disk does.
    protectNTFS: 'false',
    protectHFS: 'false',
    // Git 2.31 reads the user's own settings whatever it is told.
    autocrlf: 'false',
    fsmonitor: '',
    hooksPath: devNull,
    ...core,
  }
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
  const extensions = format === 'sha1' ? '' : `[extensions]\nobjectFormat = ${format}\n`
  return `[core]\n${lines.join('')}[index]\nskipHash = true\n${extensions}`
}
