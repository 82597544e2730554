/** The files of one folder, for `@` mentions. Matching blocks its thread, so this runs in a worker. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { Failure } from '../../../shared/problem'
import type { Environment } from '../environment'
import { type Matcher, matcherOf } from './match'

/** A listing stops at either limit, and what it has found by then is searched. */
const maxListingBytes = 32 * 1024 * 1024
const maxListingMs = 10_000
const freshForMs = 3000

export class FileIndex {
  readonly cwd: string
  readonly #environment: Environment
  #match?: Matcher
  #refreshing?: Promise<Matcher>
  #listedAt = 0

  constructor(cwd: string, environment: Environment) {
    this.cwd = cwd
    this.#environment = environment
  }

  /** Answers from the last listing while the next is made, unless that has no match: the file may be a new one. */
  async find(text: string): Promise<string[]> {
    if (!this.#match || Date.now() - this.#listedAt > freshForMs) this.#refreshing ??= this.#refresh()
    const refreshing = this.#refreshing
    const found = this.#match?.(text) ?? []
    if (found.length === 0 && refreshing) return (await refreshing)(text)
    // The query that finds nothing reports the failure.
    refreshing?.catch(() => {})
    return found
  }

  async #refresh(): Promise<Matcher> {
    try {
      const output = await listFiles(this.cwd, this.#environment)
      this.#match = matcherOf(output.split('\0').slice(0, -1))
      this.#listedAt = Date.now()
      return this.#match
    } finally {
      this.#refreshing = undefined
    }
  }
}

function listFiles(cwd: string, env: Environment): Promise<string> {
  const args = ['--files', '--hidden', '--null', '--no-config', '--path-separator=/', '--glob=!.git']
  // Outside a repository, the folder's own .gitignore counts, and not one that lies above it for another purpose.
  if (!insideRepository(cwd)) args.push('--no-require-git', '--no-ignore-parent')
  return new Promise((resolve, reject) => {
    execFile(rgPath, args, { cwd, env, maxBuffer: maxListingBytes, timeout: maxListingMs }, (error, stdout, stderr) => {
      // Status 1 is a folder without files. One unreadable subfolder does not hide the others.
      if (!error || error.code === 1 || stdout) return resolve(stdout)
      reject(
        new Failure({
          key: 'composer.workspace.listFailed',
          values: { folder: cwd },
          detail: stderr || error.message,
        }),
      )
    })
  })
}

function insideRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && insideRepository(dirname(folder)))
}
