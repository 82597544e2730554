/** All snapshots of one machine: the working copies, the archive, and the folder that they are in. */
import { randomUUID } from 'node:crypto'
import { access, mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { settle } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import type { Environment } from '../environment'
import { Archive, type Entry } from './archive'
import { bounds } from './bounds'
import type { FolderTurns } from './folder-turns'
import { Folders } from './folders'
import { type ObjectFormat, ObjectStore } from './object-store'
import type { OpenTurn } from './open-turn'
import { recover } from './recovery'
import { markerName } from './restore'
import { TurnRecorder } from './turn-recorder'

export interface SnapshotOptions {
  /** Where the host keeps its own files. */
  folder: string
  environment(): Promise<Environment>
  changed(ref: SessionRef): void
}

const firstSweep = 10_000

export class Snapshots {
  readonly archive: Archive
  readonly folders: Folders
  readonly recorder: TurnRecorder
  readonly #folder: string
  readonly #work: string
  readonly #environment: () => Promise<Environment>
  readonly #recovered: Promise<void>
  readonly #sweeps: NodeJS.Timeout[]
  readonly #viewStores = new Map<ObjectFormat, Promise<ObjectStore>>()

  constructor({ folder, environment, changed }: SnapshotOptions) {
    this.#folder = join(folder, 'snapshots')
    this.#work = join(this.#folder, 'work')
    this.#environment = environment
    this.archive = new Archive(join(this.#folder, 'sessions'))
    this.#recovered = recover(this.#work, this.archive, environment)
    this.folders = new Folders(() => this.#workFolder(), environment)
    this.recorder = new TurnRecorder(this.folders, this.archive, changed)
    const sweep = () => void settle(() => this.archive.sweep())
    this.#sweeps = [setTimeout(sweep, firstSweep).unref(), setInterval(sweep, bounds.betweenSweeps).unref()]
  }

  /** Oldest first, with every turn that has ended. */
  async entries(ref: SessionRef): Promise<Entry[]> {
    await Promise.all([this.#recovered, this.recorder.stored(ref)])
    return this.archive.entries(ref)
  }

  running(ref: SessionRef): { folder: FolderTurns; turn: OpenTurn } | undefined {
    for (const folder of this.folders.all) {
      const turn = folder.runningFor(ref)
      if (turn) return { folder, turn }
    }
    return undefined
  }

  /** For trees that are only looked at. */
  viewStore(format: ObjectFormat): Promise<ObjectStore> {
    const store = this.#viewStores.get(format) ?? this.#newStore(format)
    this.#viewStores.set(format, store)
    store.catch(() => this.#viewStores.delete(format))
    return store
  }

  /** The store is removed afterwards, unless a restore has failed midway and the next run has to tidy up. */
  async withStore<T>(format: ObjectFormat, work: (store: ObjectStore) => Promise<T>): Promise<T> {
    const store = await this.#newStore(format)
    try {
      return await work(store)
    } finally {
      await access(join(store.folder, markerName)).catch(() => rm(store.folder, { recursive: true, force: true }))
    }
  }

  async close(): Promise<void> {
    for (const timer of this.#sweeps) clearTimeout(timer)
    await Promise.all([this.#recovered, this.recorder.stored()])
    const stores = [...this.#viewStores.values()].map(async (store) => rm((await store).folder, { recursive: true }))
    await Promise.allSettled([this.folders.close(), this.archive.idle(), ...stores])
  }

  async #newStore(format: ObjectFormat): Promise<ObjectStore> {
    return new ObjectStore(join(await this.#workFolder(), randomUUID()), format, await this.#environment()).create()
  }

  async #workFolder(): Promise<string> {
    await this.#recovered
    await mkdir(this.#work, { recursive: true, mode: 0o700 })
    // The data folder can be inside a repository.
    await writeFile(join(this.#folder, '.gitignore'), '*\n', { flag: 'wx' }).catch(() => {})
    return this.#work
  }
}
