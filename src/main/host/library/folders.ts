/** Which of the sessions' folders are gone. Asking never waits for the disk, since a folder may be on a dead mount. */
import { stat } from 'node:fs/promises'

export class Folders {
  readonly #missing = new Map<string, boolean>()
  readonly #changed: (cwd: string) => void

  constructor(changed: (cwd: string) => void) {
    this.#changed = changed
  }

  /** False until the disk has answered. */
  isMissing(cwd: string): boolean {
    if (!this.#missing.has(cwd)) void this.check(cwd)
    return this.#missing.get(cwd) ?? false
  }

  async check(cwd: string): Promise<void> {
    if (!this.#missing.has(cwd)) this.#missing.set(cwd, false)
    if (cwd === '') return
    const missing = await stat(cwd).then(
      (stats) => !stats.isDirectory(),
      ({ code }: NodeJS.ErrnoException) => code === 'ENOENT' || code === 'ENOTDIR',
    )
    if (missing === this.#missing.get(cwd)) return
    this.#missing.set(cwd, missing)
    this.#changed(cwd)
  }

  async checkAll(): Promise<void> {
    for (const cwd of this.#missing.keys()) await this.check(cwd)
  }
}
