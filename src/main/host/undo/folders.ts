/** The working copies of this run, one for each project. They are made when a session opens, and do not outlast the run. */
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Environment } from '../environment'
import { bounds } from './bounds'
import { FolderTurns } from './folder-turns'
import { findProject } from './project'
import { WorkingCopy } from './working-copy'

export class Folders {
  readonly #workFolder: () => Promise<string>
  readonly #environment: () => Promise<Environment>
  readonly #byCwd = new Map<string, Promise<FolderTurns>>()
  readonly #byRoot = new Map<string, Promise<FolderTurns>>()
  readonly #ready = new Map<FolderTurns, { cwds: Set<string>; timer?: NodeJS.Timeout }>()
  readonly #removals = new Set<Promise<void>>()
  readonly #closing = new AbortController()

  constructor(workFolder: () => Promise<string>, environment: () => Promise<Environment>) {
    this.#workFolder = workFolder
    this.#environment = environment
  }

  get all(): FolderTurns[] {
    return [...this.#ready.keys()]
  }

  /** With a snapshot that was taken since the call. */
  async snapshot(cwd: string, hurry: boolean): Promise<FolderTurns> {
    const folder = await this.of(cwd)
    try {
      await folder.copy.snapshot(hurry)
    } catch (error) {
      // Whatever is wrong with this copy, the next turn gets a new one.
      if (!folder.hasTurns) this.#drop(folder)
      throw error
    }
    return folder
  }

  async of(cwd: string): Promise<FolderTurns> {
    const folder = await shared(this.#byCwd, cwd, () => this.#find(cwd))
    folder.usedAt = Date.now()
    this.#ready.get(folder)?.cwds.add(cwd)
    return folder
  }

  /** Brings the folder's copy up to date, so that the next send finds little to do. */
  async refresh(cwd: string): Promise<void> {
    const known = await this.#byCwd.get(cwd)
    if (known && !known.isInUse) {
      const { root, repository } = await findProject(cwd, await this.#environment())
      const { place, isWorn } = known.copy
      const isAnother = root !== place.root || repository?.gitDir !== place.git?.gitDir
      if ((isWorn || isAnother) && !known.isInUse) this.#drop(known)
      else if (!known.isInUse) await this.snapshot(cwd, false)
    }
    await this.of(cwd)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.allSettled(this.#byCwd.values())
    // The next run finishes a turn that is still open.
    for (const folder of this.all) if (!folder.hasTurns) this.#drop(folder)
    await Promise.all(this.#removals)
  }

  async #find(cwd: string): Promise<FolderTurns> {
    this.#closing.signal.throwIfAborted()
    const env = await this.#environment()
    const [project, work] = await Promise.all([findProject(cwd, env), this.#workFolder()])
    return shared(this.#byRoot, project.root, async () => {
      const copy = await WorkingCopy.create(join(work, randomUUID()), project, env, this.#closing.signal)
      const folder = new FolderTurns(copy)
      this.#dropIdle()
      this.#ready.set(folder, { cwds: new Set(), timer: setInterval(() => this.#dropIdle(), bounds.idleCopy).unref() })
      return folder
    })
  }

  #dropIdle(): void {
    const idle = this.all.filter(({ isInUse }) => !isInUse).sort((a, b) => b.usedAt - a.usedAt)
    for (const [index, folder] of idle.entries())
      if (index >= bounds.idleCopies || Date.now() - folder.usedAt >= bounds.idleCopy) this.#drop(folder)
  }

  #drop(folder: FolderTurns): void {
    const held = this.#ready.get(folder)
    if (!held) return
    clearInterval(held.timer)
    for (const cwd of held.cwds) this.#byCwd.delete(cwd)
    this.#byRoot.delete(folder.copy.place.root)
    this.#ready.delete(folder)
    // What cannot be removed now is removed by the next run.
    const removal: Promise<void> = folder
      .remove()
      .catch(() => {})
      .finally(() => this.#removals.delete(removal))
    this.#removals.add(removal)
  }
}

/** A failure is not remembered. */
function shared<T>(known: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  const promise = known.get(key) ?? make()
  known.set(key, promise)
  promise.catch(() => known.get(key) === promise && known.delete(key))
  return promise
}
