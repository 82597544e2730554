/** The files of one folder, for `@` mentions. Matching blocks its thread, so this runs in a worker. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import fuzzysort, { type Snapshot } from 'fuzzysort'
import { Failure } from '../../shared/problem'
import type { Environment } from '../agents/store'

const maxResults = 50
/** A listing stops at either limit, and what it has found by then is searched. */
const maxListingBytes = 32 * 1024 * 1024
const maxListingMs = 10_000
const freshForMs = 3000

interface Listing {
  output: string
  /** Shallowest first, which is the order for an empty query. */
  first: string[]
  targets: Snapshot
}

export class FileIndex {
  readonly cwd: string
  readonly #environment: Environment
  #listing?: Listing
  #refreshing?: Promise<Listing>
  #listedAt = 0

  constructor(cwd: string, environment: Environment) {
    this.cwd = cwd
    this.#environment = environment
  }

  /** Answers from the last listing while the next is made, unless that has no match: the file may be a new one. */
  async find(text: string): Promise<string[]> {
    if (!this.#listing || Date.now() - this.#listedAt > freshForMs) this.#refreshing ??= this.#refresh()
    const refreshing = this.#refreshing
    const found = this.#listing ? matches(this.#listing, text) : []
    if (found.length === 0 && refreshing) return matches(await refreshing, text)
    // The query that finds nothing reports the failure.
    refreshing?.catch(() => {})
    return found
  }

  async #refresh(): Promise<Listing> {
    try {
      const output = await listFiles(this.cwd, this.#environment)
      // The order of a listing varies, so it is compared sorted.
      const paths = output.split('\0').slice(0, -1).sort()
      const sorted = paths.join('\0')
      if (this.#listing?.output !== sorted) {
        this.#listing = { output: sorted, first: shallowest(paths), targets: fuzzysort.snapshot(paths) }
      }
      this.#listedAt = Date.now()
      return this.#listing
    } finally {
      this.#refreshing = undefined
    }
  }
}

function matches({ first, targets }: Listing, text: string): string[] {
  const query = text.replaceAll('\\', '/').replace(/^\.\//, '')
  if (query === '') return first
  return fuzzysort.go(query, targets, { limit: maxResults, threshold: 0 }).map(({ target }) => target)
}

function shallowest(paths: string[]): string[] {
  const byDepth = Map.groupBy(paths, (path) => path.split('/').length + (path.startsWith('.') ? 2 : 0))
  const levels = [...byDepth].sort(([a], [b]) => a - b)
  return levels.flatMap(([, level]) => level.slice(0, maxResults)).slice(0, maxResults)
}

function listFiles(cwd: string, env: Environment): Promise<string> {
  const args = ['--files', '--hidden', '--null', '--no-config', '--path-separator=/', '--glob=!.git']
  // Outside a repository, the folder's own .gitignore counts, and not one that lies above it for another purpose.
  if (!insideRepository(cwd)) args.push('--no-require-git', '--no-ignore-parent')
  const program = rgPath.replace(/\bapp\.asar\b(?!\.)/, 'app.asar.unpacked')
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      { cwd, env, maxBuffer: maxListingBytes, timeout: maxListingMs },
      (error, stdout, stderr) => {
        // Status 1 is a folder without files. One unreadable subfolder does not hide the others.
        if (!error || error.code === 1 || stdout) return resolve(stdout)
        reject(
          new Failure({
            key: 'composer.workspace.listFailed',
            values: { folder: cwd },
            detail: stderr || error.message,
          }),
        )
      },
    )
  })
}

function insideRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && insideRepository(dirname(folder)))
}
