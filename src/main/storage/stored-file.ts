/**
 * A value that is kept in memory and mirrored to a JSON file.
 * The file is replaced in one step, so a crash or a full disk leaves the last good version.
 * A file that could not be read in full is set aside, never overwritten.
 */
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { z } from 'zod'
import { Failure, messageOf, type Problem } from '../../shared/problem'
import { formatVersion, readStored } from './read-stored'

export class StoredFile<T extends object> {
  readonly #path: string
  readonly #schema: z.ZodType<T>
  readonly #onProblem: (problem: Problem) => void
  #value: T
  #mistake?: string
  #pending?: 'write' | 'delete'
  #queue: Promise<unknown> = Promise.resolve()

  constructor(path: string, schema: z.ZodType<T>, onProblem: (problem: Problem) => void) {
    this.#path = path
    this.#schema = schema
    this.#onProblem = onProblem
    const { value, mistake } = readStored(path, schema)
    this.#value = value
    this.#mistake = mistake
    if (mistake) this.set(value).catch(() => this.#reportMistake(mistake))
  }

  get value(): T {
    return this.#value
  }

  /** The value holds at once. If writing fails, the next `set` or `flush` tries again. */
  set(value: T): Promise<void> {
    this.#value = value
    this.#pending = 'write'
    return this.flush()
  }

  delete(): Promise<void> {
    this.#value = this.#schema.parse({})
    this.#pending = 'delete'
    return this.flush()
  }

  flush(): Promise<void> {
    return this.#inTurn(async () => {
      const pending = this.#pending
      this.#pending = undefined
      try {
        if (pending) await this.#save(pending)
      } catch (error) {
        this.#pending ??= pending
        const full = /^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? '')
        const key = full ? 'desktop.storage.diskFull' : 'desktop.storage.notSaved'
        throw new Failure({ key, values: { path: this.#path }, detail: messageOf(error) })
      }
    })
  }

  /** Takes up edits by hand. A file with a mistake stays in place, as its author may still be at work on it. */
  reload(): Promise<void> {
    return this.#inTurn(() => {
      if (this.#pending) return
      const { value, mistake } = readStored(this.#path, this.#schema)
      if (!mistake) this.#value = value
      else if (mistake !== this.#mistake) this.#reportMistake(mistake)
      this.#mistake = mistake
    })
  }

  #inTurn(work: () => void | Promise<void>): Promise<void> {
    const done = this.#queue.then(work)
    this.#queue = Promise.allSettled([done])
    return done
  }

  #reportMistake(detail: string): void {
    this.#onProblem({ key: 'desktop.storage.mistake', values: { path: this.#path }, detail })
  }

  async #save(action: 'write' | 'delete'): Promise<void> {
    // Settings that are linked from a dotfiles folder stay linked.
    const target = await realpath(this.#path).catch(() => this.#path)
    const temporary = `${target}.tmp`
    try {
      if (action === 'delete') return await rm(target, { force: true })
      await mkdir(dirname(target), { recursive: true, mode: 0o700 })
      const text = `${JSON.stringify({ version: formatVersion, ...this.#value }, null, 2)}\n`
      await writeFile(temporary, text, { mode: 0o600, flush: true })
      await this.#setAsideIfDamaged(target)
      await rename(temporary, target)
    } finally {
      await rm(temporary, { force: true })
    }
  }

  async #setAsideIfDamaged(target: string): Promise<void> {
    // It is read once more because it may have been mended or removed since.
    const detail = this.#mistake && readStored(target, this.#schema).mistake
    if (detail) {
      const aside = `${target}.damaged-${Date.now()}`
      await rename(target, aside)
      this.#onProblem({ key: 'desktop.storage.setAside', values: { path: this.#path, aside: basename(aside) }, detail })
    }
    this.#mistake = undefined
  }
}
