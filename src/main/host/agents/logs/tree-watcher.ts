/**
 * Reports changes at or below one path, which may be a file and may not exist yet.
 *
 * Linux watches a folder at a time, from an allowance that all the user's programs share. So the shallowest and newest
 * folders are watched, up to a limit, and `partial` tells the owner to poll for the rest.
 */
import { existsSync, type FSWatcher, type Stats, watch } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, sep } from 'node:path'

const folderLimit = 2000
const depthLimit = 5
const recursive = process.platform !== 'linux'

export interface TreeListener {
  changed(path: string): void
  /** A folder came or went, with files that had no event of their own. */
  reshaped(): void
}

export class TreeWatcher {
  /** Some changes will go unreported. */
  partial = false
  readonly #root: string
  readonly #listener: TreeListener
  readonly #folders = new Map<string, { watcher: FSWatcher; identity: string }>()
  /** Catches a link back to a folder that is watched already. */
  readonly #identities = new Set<string>()
  #anchor?: FSWatcher
  #closed = false

  constructor(root: string, listener: TreeListener) {
    this.#root = root
    this.#listener = listener
  }

  async start(): Promise<void> {
    this.#anchorAbove()
    await this.#cover([this.#root], 0, folderLimit)
  }

  close(): void {
    this.#closed = true
    this.#anchor?.close()
    this.#uncover(this.#root)
  }

  /** Watches the nearest folder above the root that exists, for the root's coming and going. */
  #anchorAbove(): void {
    this.#anchor?.close()
    let step = this.#root
    while (!existsSync(dirname(step)) && dirname(step) !== step) step = dirname(step)
    const folder = dirname(step)
    this.#anchor = this.#watch(folder, false, (event, name) => {
      if (name !== basename(step) && name !== basename(folder)) return
      if (event === 'rename') void this.#restart()
      else if (step === this.#root) this.#listener.changed(step)
    })
    // The next step down may have been made just before the watch began.
    if (step !== this.#root && existsSync(step)) this.#anchorAbove()
  }

  async #restart(): Promise<void> {
    this.#uncover(this.#root)
    await this.start()
    this.#listener.changed(this.#root)
    this.#listener.reshaped()
  }

  async #cover(paths: string[], depth: number, limit: number): Promise<void> {
    const found = await Promise.all(paths.map(async (path) => ({ path, stats: await folderStats(path) })))
    const added = found
      .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
      .filter(({ path, stats }) => stats && this.#add(path, identityOf(stats), limit))
    if (recursive || depth >= depthLimit || added.length === 0) return
    const below = await Promise.all(added.map(({ path }) => subfolders(path)))
    await this.#cover(below.flat(), depth + 1, limit)
  }

  #add(folder: string, identity: string, limit: number): boolean {
    if (this.#folders.has(folder) || this.#identities.has(identity)) return false
    if (this.#folders.size >= limit) {
      this.partial = true
      return false
    }
    const watcher = this.#watch(folder, recursive, (event, name) => {
      const path = join(folder, name)
      this.#listener.changed(path)
      if (event === 'rename') void this.#cameOrWent(path)
    })
    if (!watcher) return false
    this.#folders.set(folder, { watcher, identity })
    this.#identities.add(identity)
    return true
  }

  async #cameOrWent(path: string): Promise<void> {
    const wasFolder = this.#folders.has(path)
    if (wasFolder) this.#uncover(path)
    const isFolder = (await folderStats(path)) !== undefined
    // What has just been made is the likeliest to change next, so there is room kept for it.
    if (isFolder && !recursive) await this.#cover([path], relative(this.#root, path).split(sep).length, 2 * folderLimit)
    if (wasFolder || isFolder) this.#listener.reshaped()
  }

  #uncover(top: string): void {
    for (const [folder, { watcher, identity }] of this.#folders) {
      if (folder !== top && !folder.startsWith(top + sep)) continue
      watcher.close()
      this.#folders.delete(folder)
      this.#identities.delete(identity)
    }
  }

  #watch(folder: string, deep: boolean, listener: (event: string, name: string) => void): FSWatcher | undefined {
    if (this.#closed) return undefined
    try {
      const watcher = watch(folder, { recursive: deep }, (event, name) =>
        name === null ? this.#listener.reshaped() : listener(event, name),
      )
      return watcher.on('error', () => (this.partial = true))
    } catch {
      this.partial = true
      return undefined
    }
  }
}

async function folderStats(path: string): Promise<Stats | undefined> {
  const stats = await stat(path).catch(() => undefined)
  return stats?.isDirectory() ? stats : undefined
}

function identityOf({ dev, ino }: Stats): string {
  return `${dev}:${ino}`
}

async function subfolders(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  return entries.filter((entry) => entry.isDirectory() || entry.isSymbolicLink()).map(({ name }) => join(folder, name))
}
