/**
 * Says when a repository's files, index or HEAD may have changed. It waits for the system's events, so it costs nothing
 * while nothing happens, and files that git ignores do not count.
 */
import { type FSWatcher, watch } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import { fromRecords, onDisk, toBytes, toRecords, toText } from '../git/bytes'
import type { Repository } from '../git/repository'
import { runGit } from '../git/run'
import { batches, coalesce } from '../pacing'

/** Linux watches a folder at a time, out of an allowance that all of the user's programs share. */
const watchesDeeply = process.platform !== 'linux'
const mostFolders = 20_000
/** For when not everything can be watched. */
const pollMs = 30_000
const restMs = 100
const mostRemembered = 10_000
const gitFiles = /^(index|\w*HEAD|COMMIT_EDITMSG|packed-refs|rebase-\w+)$/

export class RepositoryWatch {
  readonly #open: () => Promise<Repository | undefined>
  readonly #changed: () => void
  readonly #signal: AbortSignal
  /** By path from the root. */
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #ignored = new Set<string>()
  /** The paths that events have named, and whether each may be a folder that came or went. */
  #touched = new Map<string, boolean>()
  #poll?: NodeJS.Timeout

  /** `open` is asked before each use of git, since a repository's settings can change. */
  constructor(open: () => Promise<Repository | undefined>, changed: () => void, signal: AbortSignal) {
    this.#open = open
    this.#changed = () => signal.aborted || changed()
    this.#signal = signal
    signal.addEventListener('abort', () => {
      clearInterval(this.#poll)
      for (const watcher of this.#watchers.values()) watcher.close()
    })
  }

  /** It also reports once it is watching, for what changed until then. */
  async start(): Promise<void> {
    const repository = await this.#open()
    if (!repository) return
    this.#watch('.git', toBytes(repository.gitDir), false, (_, name) => gitFiles.test(name) && this.#changed())
    if (watchesDeeply) this.#watchFolder(repository, '')
    else await this.#watchBelow(repository, [''])
    this.#changed()
  }

  readonly #sift = coalesce(() => this.#siftTouched().catch(this.#changed), restMs)

  async #siftTouched(): Promise<void> {
    const touched = this.#touched
    this.#touched = new Map()
    const repository = this.#signal.aborted ? undefined : await this.#open()
    if (!repository) return this.#changed()
    const paths = [...touched.keys()]
    const rulesChanged = paths.some((path) => basename(path) === '.gitignore')
    if (rulesChanged || this.#ignored.size > mostRemembered) this.#ignored.clear()
    const counted = await this.#unignored(repository, paths)
    if (!watchesDeeply) {
      const moved = counted.filter((path) => touched.get(path))
      await this.#watchBelow(repository, [
        ...(await this.#foldersAmong(repository, moved)),
        ...(rulesChanged ? [''] : []),
      ])
    }
    if (counted.length > 0) this.#changed()
  }

  /** A folder that has gone or been replaced loses its watches, which would follow the old one. */
  async #foldersAmong(repository: Repository, paths: string[]): Promise<string[]> {
    for (const gone of paths.filter((path) => this.#watchers.has(path))) {
      for (const [path, watcher] of this.#watchers) {
        if (path !== gone && !path.startsWith(`${gone}/`)) continue
        watcher.close()
        this.#watchers.delete(path)
      }
    }
    const found = await Promise.all(paths.map((path) => lstat(onDisk(repository.root, path)).catch(() => undefined)))
    return paths.filter((_, index) => found[index]?.isDirectory())
  }

  /** Each folder is watched before it is read, so that no subfolder is missed. */
  async #watchBelow(repository: Repository, tops: string[]): Promise<void> {
    for (let level = tops; level.length > 0 && !this.#signal.aborted && !this.#poll;) {
      const below: string[][] = []
      for (const folders of batches(level, 16)) {
        for (const folder of folders) this.#watchFolder(repository, folder)
        below.push(...(await Promise.all(folders.map((folder) => subfolders(repository, folder)))))
      }
      level = await this.#unignored(repository, below.flat())
    }
  }

  #watchFolder(repository: Repository, folder: string): void {
    this.#watch(folder, onDisk(repository.root, folder), watchesDeeply, (event, name) => {
      const path = join(folder, name).replaceAll(sep, '/')
      // Watchman, as git's fsmonitor, makes a file at every look.
      if (/(^|\/)(\.git(\/|$)|\.watchman-cookie-)/.test(path) || this.#isKnownIgnored(path)) return
      this.#touched.set(path, event === 'rename' || this.#touched.get(path) === true)
      void this.#sift()
    })
  }

  #watch(key: string, folder: Buffer, recursive: boolean, listener: (event: string, name: string) => void): void {
    if (this.#signal.aborted || this.#watchers.has(key)) return
    if (this.#watchers.size >= mostFolders) return this.#startPolling()
    try {
      const watcher = watch(folder, { recursive, encoding: 'buffer' }, (event, name) =>
        name ? listener(event, toText(name)) : this.#changed(),
      )
      this.#watchers.set(
        key,
        watcher.on('error', () => this.#startPolling()),
      )
    } catch (error) {
      // What is gone or unreadable is so for git too.
      if (!/^(ENOENT|ENOTDIR|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) this.#startPolling()
    }
  }

  #startPolling(): void {
    if (!this.#signal.aborted) this.#poll ??= setInterval(this.#changed, pollMs)
  }

  #isKnownIgnored(path: string): boolean {
    const parent = path.lastIndexOf('/')
    return this.#ignored.has(path) || (parent > 0 && this.#isKnownIgnored(path.slice(0, parent)))
  }

  /** A path that the rules ignore still counts if it is tracked, or holds something that is. */
  async #unignored(repository: Repository, paths: string[]): Promise<string[]> {
    const byRules = await ignoredAmong(repository, paths, '--no-index')
    // Git will not say for a path inside a submodule, where the rules are all there is to go by.
    for (const path of await ignoredAmong(repository, byRules).catch(() => byRules)) this.#ignored.add(path)
    return paths.filter((path) => !this.#ignored.has(path))
  }
}

async function subfolders(repository: Repository, folder: string): Promise<string[]> {
  const options = { withFileTypes: true, encoding: 'buffer' } as const
  const entries = await readdir(onDisk(repository.root, folder), options).catch(() => [])
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => toText(name))
  return names.filter((name) => name !== '.git').map((name) => join(folder, name))
}

async function ignoredAmong(repository: Repository, paths: string[], ...options: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // With `./`, a name that starts with a colon is no pattern.
  const input = toRecords(paths.map((path) => `./${path}`))
  const { stdout } = await runGit(repository, ['check-ignore', '-z', '--stdin', ...options], { input, expect: [0, 1] })
  return fromRecords(stdout).map((path) => path.slice('./'.length))
}
