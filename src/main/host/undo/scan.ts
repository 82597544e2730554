/** Asks git which files differ from a working copy's index, and which it passes over. */
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { LeftOutReason } from '../../../shared/ipc/undo'
import { Failure } from '../../../shared/problem'
import { fromRecords, toBytes } from '../git/bytes'
import { runGit } from '../git/run'
import { bounds } from './bounds'
import { change, isSafePath, parentsOf, type Version } from './changes'
import { statOf } from './disk'
import type { ObjectStore } from './object-store'

export interface Found {
  path: string
  /** What the index has. Absent for a new file. */
  indexed?: Version
  isGone?: boolean
}

/** By path. A folder's ends in `/`. */
export type LeftOutPaths = Map<string, LeftOutReason>

/** What a folder without git would have ignored, had it been asked. */
const usuallyIgnored = [
  'node_modules/',
  '.venv/',
  'venv/',
  '__pycache__/',
  '.hg/',
  '.svn/',
  '.jj/',
  '.env',
  '.env.*',
  '.DS_Store',
]

const statusArguments = [
  'status',
  '--porcelain=v2',
  '-z',
  '--untracked-files=all',
  '--ignored=matching',
  '--no-renames',
]

export class Scanner {
  readonly #store: ObjectStore
  readonly #root: string
  readonly #excludeFile?: string
  readonly #crowded = new Set<string>()
  #excluded?: Buffer

  /** `excludeFile` is the repository's own list of files to ignore. */
  constructor(store: ObjectStore, root: string, excludeFile: string | undefined) {
    this.#store = store
    this.#root = root
    this.#excludeFile = excludeFile
  }

  /** In a hurry, git does not note for the next time which files it has read and found unchanged. */
  async scan(hurry: boolean, signal: AbortSignal): Promise<{ found: Found[]; leftOut: LeftOutPaths }> {
    const leftOut: LeftOutPaths = new Map()
    const found: Found[] = []
    const { records, complained } = await this.#ask(statusArguments, hurry, signal)
    for (const record of records) {
      const rest = record.slice(2)
      if (record[0] === '!') leftOut.set(rest, this.#crowded.has(rest) ? 'crowded' : 'ignored')
      else if (record[0] !== '?') found.push(...tracked(record))
      else if (rest.endsWith('/')) leftOut.set(rest, 'repository')
      else if (isSafePath(rest)) found.push({ path: rest })
      else leftOut.set(rest, 'unreadable')
    }
    const fresh = found.filter(({ indexed }) => !indexed)
    if (complained && fresh.length > 0) found.push(...(await this.#displaced(found, signal)))
    if (fresh.length <= bounds.newFiles) return { found, leftOut }
    const dropped = await this.#dropCrowded(fresh, leftOut, signal)
    return { found: found.filter((file) => !dropped.has(file)), leftOut }
  }

  /** Where a link that cannot be followed has taken a folder's place, git complains of its files and does not list them. */
  async #displaced(found: Found[], signal: AbortSignal): Promise<Found[]> {
    const isNew = new Map(found.map(({ path, indexed }) => [path, !indexed]))
    const { records } = await this.#ask(['ls-files', '-z', '--stage'], true, signal)
    return records.flatMap((record) => {
      const [, mode, id, path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(record) ?? []
      const isGone = !isNew.has(path) && parentsOf(path).some((parent) => isNew.get(parent))
      return isGone ? [{ path, indexed: change.shape.before.parse({ mode, id }), isGone }] : []
    })
  }

  /** Leaves out the fullest of the new folders, now and from here on, until the rest is within bounds. */
  async #dropCrowded(fresh: Found[], leftOut: LeftOutPaths, signal: AbortSignal): Promise<Set<Found>> {
    const { records } = await this.#ask(
      ['ls-files', '-z', '--others', '--directory', '--exclude-standard'],
      true,
      signal,
    )
    const newFolders = new Set(records)
    const byFolder = Map.groupBy(fresh, ({ path }) => parentsOf(path).find((parent) => newFolders.has(`${parent}/`)))
    const dropped = new Set<Found>()
    for (const [folder, files] of [...byFolder].sort(([, a], [, b]) => b.length - a.length)) {
      if (folder === undefined || fresh.length - dropped.size <= bounds.newFiles) continue
      this.#crowded.add(`${folder}/`)
      leftOut.set(`${folder}/`, 'crowded')
      for (const file of files) dropped.add(file)
    }
    if (fresh.length - dropped.size <= bounds.newFiles) return dropped
    throw new Failure({ key: 'undo.tooManyFiles', values: { limit: bounds.newFiles } })
  }

  async #ask(
    args: string[],
    hurry: boolean,
    closing: AbortSignal,
  ): Promise<{ records: string[]; complained: boolean }> {
    // A project that is gone has lost all its files, as a folder that holds none shows.
    const [root] = await Promise.all([statOf(this.#root, ''), this.#writeExcluded()])
    const tree = root ? this.#root : join(this.#store.folder, 'empty')
    const env = { GIT_WORK_TREE: tree, GIT_OPTIONAL_LOCKS: hurry ? '0' : '1' }
    const signal = AbortSignal.any([closing, AbortSignal.timeout(bounds.scan)])
    const { stdout, stderr } = await runGit({ ...this.#store.place(), cwd: tree }, args, { env, signal })
    return { records: fromRecords(stdout), complained: stderr !== '' }
  }

  async #writeExcluded(): Promise<void> {
    const own = this.#excludeFile ? await readFile(this.#excludeFile).catch(() => '') : usuallyIgnored.join('\n')
    const crowded = [...this.#crowded].map(
      (folder) => `\n/${folder.replaceAll(/[\\*?[]/g, '\\$&').replaceAll('\n', '?')}`,
    )
    const excluded = Buffer.concat([Buffer.from(own), toBytes(crowded.join(''))])
    if (!this.#excluded?.equals(excluded)) await writeFile(join(this.#store.folder, 'info', 'exclude'), excluded)
    this.#excluded = excluded
  }
}

/** `1 <index><disk> <submodule> <three modes> <two ids> <path>`, of which the second mode and id are the index's. */
function tracked(record: string): Found[] {
  const [, state, mode, id, path = ''] = /^1 .(.) \S+ \d+ (\d+) \d+ \w+ (\w+) (.*)$/s.exec(record) ?? []
  if (state === undefined || state === '.') return []
  return [{ path, indexed: change.shape.before.parse({ mode, id }), isGone: state === 'D' }]
}
