/**
 * What a project's files held at the latest snapshot: an index and objects of Rejoin's own, in its data folder.
 * A snapshot is one `git status` against that index, and a read of the files that it names. What a turn changed is
 * stored apart from this, so a working copy can be thrown away whenever no turn is using it.
 */
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { TaskQueue } from '../../../shared/task-queue'
import type { Environment } from '../environment'
import { gitText } from '../git/run'
import { bounds } from './bounds'
import { type Change, isSame, parentsOf, type Version } from './changes'
import { mapFew, obstacleTo, readDisk, statOf, versionOf } from './disk'
import { ignoresCase } from './letter-case'
import { formatOf, type ObjectFormat, ObjectStore, writePack } from './object-store'
import { Permissions } from './permissions'
import type { Project } from './project'
import { type Found, type LeftOutPaths, Scanner } from './scan'
import { objectsOf, seedIndex, updateIndex, visibilitySettings } from './seed'

/** All that is needed to take up a working copy that an earlier run has left. */
export interface CopyPlace {
  folder: string
  root: string
  format: ObjectFormat
  /** Absent without git. */
  git?: { objects: string; excludeFile: string; gitDir: string }
}

/** Gets what a snapshot has found. The index moves on only once it has resolved. */
export type SnapshotListener = (changes: Change[]) => Promise<void>

/** So many files that HEAD lacks cost each `git status` next to nothing. */
const listedCheaply = 100

export class WorkingCopy {
  readonly place: CopyPlace
  readonly store: ObjectStore
  /** By the latest snapshot. */
  leftOut: LeftOutPaths = new Map()
  listener?: SnapshotListener
  readonly #scanner: Scanner
  readonly #permissions = new Permissions()
  readonly #queue = new TaskQueue()
  readonly #ending = new AbortController()
  /** The files that have been read here, which says more than the index can. */
  readonly #read = new Map<string, Version | undefined>()
  /** The files that have left the index since the rules for ignoring last changed. */
  readonly #gone = new Set<string>()
  /** The blobs that only the repository holds, with their sizes. */
  #borrowed = new Map<string, number>()
  #copying?: Promise<void>
  #largestBytes = bounds.fileBytes
  #firstBytes = 0
  #hasNewRules = false

  constructor(place: CopyPlace, env: Environment) {
    this.place = place
    this.store = new ObjectStore(place.folder, place.format, env)
    this.#scanner = new Scanner(this.store, place.root, place.git?.excludeFile)
  }

  static async create(
    folder: string,
    { root, repository }: Project,
    env: Environment,
    closing: AbortSignal,
  ): Promise<WorkingCopy> {
    const git = repository && {
      objects: objectsOf(repository),
      excludeFile: join(repository.commonDir, 'info', 'exclude'),
      gitDir: repository.gitDir,
    }
    const copy = new WorkingCopy({ folder, root, format: formatOf(repository?.emptyTree ?? ''), git }, env)
    const giveUp = () => copy.#ending.abort()
    closing.addEventListener('abort', giveUp)
    try {
      closing.throwIfAborted()
      const [visibility, isCaseless] = await Promise.all([
        repository && visibilitySettings(repository),
        ignoresCase(root),
      ])
      // Otherwise a file whose name only changed case would pass for a new one, which undoing deletes.
      await copy.store.create({ ...visibility, ...(isCaseless && { ignorecase: 'true' }) })
      const seeded = repository ? await seedIndex(copy.store, repository) : []
      copy.#borrowed = new Map(seeded.map(({ id, size = 0 }) => [id, size]))
      await copy.#commitIndex()
      await copy.snapshot()
      // Where git holds little as it is on disk, most files have only now come into the index.
      if (copy.#read.size > listedCheaply) await copy.#queue.run(() => copy.#commitIndex())
      await copy.#permissions.note(
        root,
        seeded.map(({ path }) => path),
        copy.#ending.signal,
      )
    } catch (error) {
      await copy.remove()
      throw error
    } finally {
      closing.removeEventListener('abort', giveUp)
    }
    copy.#firstBytes = copy.store.bytes
    copy.#hasNewRules = false
    return copy
  }

  /** The folders in which its files' blobs are. */
  get objects(): string[] {
    return [this.store.objects, ...(this.place.git ? [this.place.git.objects] : [])]
  }

  get isIdle(): boolean {
    return this.#queue.isIdle
  }

  /** A new one would be smaller, or would no longer hold files that are now ignored. */
  get isWorn(): boolean {
    return this.#hasNewRules || this.store.bytes - this.#firstBytes > bounds.snapshotBytes
  }

  /** Resolves as soon as the files may change again. The index is brought up to date after that. */
  snapshot(hurry = false): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const work = async () => {
      const { found, leftOut } = await this.#scanner.scan(hurry, this.#ending.signal)
      found.push(...(await this.#returned(leftOut)))
      const files = await this.#readFiles(found, leftOut)
      const changes = files.filter(({ before, after }) => !isSame(before, after))
      for (const { path, after } of files) this.#read.set(path, after)
      this.leftOut = leftOut
      for (const { path, isGone } of found) {
        if (isGone) this.#gone.add(path)
        else this.#gone.delete(path)
      }
      if (changes.some(({ path }) => /(^|\/)\.gitignore$/.test(path))) {
        this.#hasNewRules = true
        this.#gone.clear()
      }
      const heard = this.listener?.(changes)
      resolve()
      await heard
      await this.#index(files.filter(({ after }, at) => !isSame(found[at]?.indexed, after)))
    }
    this.#queue.run(work).catch(reject)
    return promise
  }

  /** A snapshot that leaves the index as it is, so that it can be taken again. */
  async peek(): Promise<Change[]> {
    const { found, leftOut } = await this.#scanner.scan(true, this.#ending.signal)
    this.leftOut = leftOut
    return this.#readFiles(found, leftOut)
  }

  /** From then on, nothing that is done to the repository can take away what the files held. */
  copyBorrowed(): Promise<void> {
    const bytes = this.#borrowed.values().reduce((sum, size) => sum + size, 0)
    const ids = bytes <= bounds.snapshotBytes ? [...this.#borrowed.keys()] : []
    this.#borrowed.clear()
    const prefix = join(this.store.objects, 'pack', 'pack')
    // Without the copy, the repository's own blobs still serve.
    return (this.#copying ??= writePack(this.store.place(this.objects), ids, prefix, this.#ending.signal).catch(
      () => {},
    ))
  }

  async remove(): Promise<void> {
    this.#ending.abort()
    await Promise.all([this.#queue.run(() => {}), this.#copying])
    await rm(this.place.folder, { recursive: true, force: true, maxRetries: 3 })
  }

  /** A rule may ignore a file that git tracks. Once that has left the index, no scan would find it again. */
  async #returned(leftOut: LeftOutPaths): Promise<Found[]> {
    const { root } = this.place
    const isIgnored = (path: string) =>
      [path, ...parentsOf(path).map((parent) => `${parent}/`)].some((one) => leftOut.get(one) === 'ignored')
    const isThere = async (path: string) =>
      (await obstacleTo(root, path)) === undefined && (await statOf(root, path))?.isDirectory() === false
    const back = await mapFew([...this.#gone].filter(isIgnored), async (path) =>
      (await isThere(path).catch(() => false)) ? [{ path }] : [],
    )
    for (const { path } of back.flat()) leftOut.delete(path)
    return back.flat()
  }

  /** One for each that was found. A file that cannot be kept is added to `leftOut`. */
  async #readFiles(found: Found[], leftOut: LeftOutPaths): Promise<Change[]> {
    const { root } = this.place
    const stats = await mapFew(found, async ({ path, isGone }) =>
      isGone ? undefined : statOf(root, path).catch(() => null),
    )
    this.#fit(stats.map((one) => one?.size ?? 0))
    return mapFew([...found.entries()], async ([at, { path, indexed }]) => {
      this.#ending.signal.throwIfAborted()
      const stat = stats[at]
      const isLarge = stat?.isFile() && stat.size > this.#largestBytes
      const file = stat === null ? 'unreadable' : isLarge ? 'large' : await readDisk(root, path, stat)
      if (typeof file === 'string') leftOut.set(path, file)
      const after = typeof file === 'object' ? await versionOf(file, (content) => this.store.write(content)) : undefined
      return {
        path,
        before: this.#read.has(path) ? this.#read.get(path) : this.#permissions.complete(path, indexed),
        after,
      }
    })
  }

  /** Where the files are too much together, the largest are left out, now and from here on. */
  #fit(sizes: number[]): void {
    let total = 0
    for (const size of sizes.filter((one) => one <= this.#largestBytes).sort((a, b) => a - b)) {
      if ((total += size) > bounds.snapshotBytes) return void (this.#largestBytes = size - 1)
    }
  }

  #index(changes: Change[]): Promise<void> {
    const none = `0 ${'0'.repeat(this.place.format === 'sha1' ? 40 : 64)}`
    const lines = changes.map(({ path, after }) => `${after ? `${after.mode} ${after.id}` : none}\t${path}`)
    return updateIndex(this.store, this.place.root, lines)
  }

  /** `git status` would list every file that HEAD lacks. */
  async #commitIndex(): Promise<void> {
    const tree = await gitText(this.store.place(), ['write-tree', '--missing-ok'])
    const who = 'Rejoin <> 0 +0000'
    const commit = await this.store.write(Buffer.from(`tree ${tree}\nauthor ${who}\ncommitter ${who}\n\n`), 'commit')
    await writeFile(join(this.place.folder, 'HEAD'), `${commit}\n`)
  }
}
