/**
 * A value that is kept in memory and mirrored to a JSON file.
 * The file is replaced in one step, so a crash or a full disk leaves the last good version.
 * A file that could not be read in full is set aside, never overwritten.
 */
import { mkdir, realpath, rename, rm } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { z } from 'zod'
import { Failure, messageOf, type Problem } from '../../shared/problem'
import { TaskQueue } from '../../shared/task-queue'
import { formatVersion, readStored } from './read-stored'
import { replaceFile } from './replace-file'

export class StoredFile<T extends object> {
  readonly #path: string
  readonly #schema: z.ZodType<T>
  readonly #onProblem: (problem: Problem) => void
  readonly #queue = new TaskQueue()
  #value: T
  #mistake?: string
  #pending?: 'write' | 'delete'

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
    return this.#queue.run(async () => {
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
    return this.#queue.run(() => {
      if (this.#pending) return
      const { value, mistake } = readStored(this.#path, this.#schema)
      if (!mistake) this.#value = value
      else if (mistake !== this.#mistake) this.#reportMistake(mistake)
      this.#mistake = mistake
    })
  }

  #reportMistake(detail: string): void {
    this.#onProblem({ key: 'desktop.storage.mistake', values: { path: this.#path }, detail })
  }

  async #save(action: 'write' | 'delete'): Promise<void> {
    // Settings that are linked from a dotfiles folder stay linked.
    const target = await realpath(this.#path).catch(() => this.#path)
    if (action === 'delete') {
      // A write that a crash cut short may have left the value behind.
      for (const path of [target, `${target}.tmp`]) await rm(path, { force: true })
      return
    }
    await mkdir(dirname(target), { recursive: true, mode: 0o700 })
    const text = `${JSON.stringify({ version: formatVersion, ...this.#value }, null, 2)}\n`
    await replaceFile(target, text, { beforeReplacing: () => this.#setAsideIfDamaged(target) })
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
