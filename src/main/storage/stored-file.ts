/**
 * A value that is kept in memory and mirrored to a JSON file.
 * The file is replaced in one step, so a crash or a full disk leaves the last good version.
 * A save makes Rejoin's changes in the file as it is then, and keeps all else that a person has typed there.
 * While the file cannot be read it is left alone, and the changes wait in memory.
 */
import { mkdir, realpath, rename, rm } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { Failure, messageOf, type Problem } from '../../shared/problem'
import { TaskQueue } from '../../shared/task-queue'
import { editJson } from './edit-json'
import { merge } from './merge'
import { formatVersion, type Reading, readStored, type Upgrade } from './read-stored'
import { replaceFile } from './replace-file'

interface Options {
  /**
   * For a file that nobody types and whose saves cannot wait, such as a draft. It is written whole, and one that could
   * not be read in full is first set aside.
   */
  whole?: boolean
  upgrade?: Upgrade
}

export class StoredFile<T extends object> {
  readonly #path: string
  readonly #schema: z.ZodType<T>
  readonly #onProblem: (problem: Problem) => void
  readonly #whole: boolean
  readonly #upgrade?: Upgrade
  readonly #queue = new TaskQueue()
  #value: T
  /** The value without the changes that are still to be saved. */
  #saved: T
  #dropped: Reading<T>['dropped']
  #problem?: Problem
  #pending?: 'write' | 'delete'

  constructor(
    path: string,
    schema: z.ZodType<T>,
    onProblem: (problem: Problem) => void,
    { whole, upgrade }: Options = {},
  ) {
    this.#path = path
    this.#schema = schema
    this.#onProblem = onProblem
    this.#whole = whole ?? false
    this.#upgrade = upgrade
    const { value, dropped, problem } = readStored(path, schema, upgrade)
    this.#value = this.#saved = value
    this.#dropped = dropped
    this.#report(problem)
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
        if (error instanceof Failure) throw error
        const full = /^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? '')
        const key = full ? 'desktop.storage.diskFull' : 'desktop.storage.notSaved'
        throw new Failure({ key, values: { path: this.#path }, detail: messageOf(error) })
      }
    })
  }

  /**
   * Takes up edits by hand, and saves what waited for them. An edit with a new mistake may be half made, and waits.
   * Gives the file's path if nothing is wrong with it now.
   */
  async reload(): Promise<string | undefined> {
    await this.#queue.run(() => {
      const { value, text, dropped, problem } = readStored(this.#path, this.#schema, this.#upgrade)
      this.#report(problem)
      const isKnown = (place: unknown) => this.#dropped.some((known) => isDeepStrictEqual(known, place))
      if (text === undefined || !dropped.every(isKnown)) return
      this.#value = merge(this.#saved, this.#value, value)
      this.#saved = value
      this.#dropped = dropped
    })
    // Whoever made the change has been told why it waits.
    await this.flush().catch(() => {})
    return this.#problem || this.#pending ? undefined : this.#path
  }

  #report(problem: Problem | undefined): void {
    if (problem && !isDeepStrictEqual(problem, this.#problem)) this.#onProblem(problem)
    this.#problem = problem
  }

  async #save(action: 'write' | 'delete'): Promise<void> {
    const value = this.#value
    // Settings that are linked from a dotfiles folder stay linked.
    const target = await realpath(this.#path).catch(() => this.#path)
    if (action === 'delete') {
      await this.#setAsideIfDamaged(target)
      // A write that a crash cut short may have left the value behind.
      for (const path of [target, `${target}.tmp`]) await rm(path, { force: true })
    } else {
      await mkdir(dirname(target), { recursive: true, mode: 0o700 })
      if (this.#whole)
        await replaceFile(target, print(value), { beforeReplacing: () => this.#setAsideIfDamaged(target) })
      else await replaceFile(target, this.#edited(value))
    }
    this.#saved = value
  }

  #edited(value: T): string {
    const { value: found, text, dropped, problem } = readStored(this.#path, this.#schema, this.#upgrade)
    if (text === '') return print(value)
    if (text !== undefined) return editJson(text, found, merge(this.#saved, value, found), dropped)
    const line = problem?.values?.line
    const values = { path: line ? `${this.#path}:${line}` : this.#path }
    throw new Failure({ key: 'desktop.storage.waiting', values, detail: problem?.detail })
  }

  async #setAsideIfDamaged(target: string): Promise<void> {
    // It is read once more because it may have been mended or removed since.
    if (this.#problem && readStored(target, this.#schema, this.#upgrade).problem) {
      const aside = `${target}.damaged-${Date.now()}`
      await rename(target, aside)
      this.#onProblem({ key: 'desktop.storage.setAside', values: { path: this.#path, aside: basename(aside) } })
    }
    this.#problem = undefined
  }
}

function print(value: object): string {
  return `${JSON.stringify({ version: formatVersion, ...value }, null, 2)}\n`
}
