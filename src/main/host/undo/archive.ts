/**
 * What is stored of each turn and restore: one JSON file, and one pack with both versions of the files that it changed.
 * An entry needs no other, and nothing of the project's repository. docs/reference.md describes the format.
 */
import { createHash } from 'node:crypto'
import { mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { leftOutReasons } from '../../../shared/ipc/undo'
import type { Problem } from '../../../shared/problem'
import { type SessionRef, sessionKey } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import { replaceFile } from '../../storage/replace-file'
import type { GitPlace } from '../git/run'
import { bounds } from './bounds'
import { blobsOf, change } from './changes'
import { mapFew } from './disk'
import { objectFormats, writePack } from './object-store'
import { bytesOf, sweep } from './sweep'

export const entry = z.object({
  formatVersion: z.literal(1).default(1),
  id: z.uuid(),
  kind: z.enum(['turn', 'restore']),
  at: z.number(),
  until: z.number().optional(),
  root: z.string(),
  format: z.enum(objectFormats).default('sha1'),
  prompts: z.array(z.string()).default([]),
  checksum: z.number().optional(),
  changes: z.array(change).default([]),
  /** As Changes counts them: a renamed file is one. */
  counts: z.object({ files: z.number(), added: z.number(), removed: z.number() }).optional(),
  leftOut: z.array(z.object({ path: z.string(), reason: z.enum(leftOutReasons), changed: z.boolean() })).default([]),
  moreLeftOut: z.number().default(0),
  movedHead: z.boolean().optional(),
  leftRunning: z.boolean().optional(),
  interrupted: z.boolean().optional(),
  problem: z.custom<Problem>((value) => z.object({ key: z.string() }).safeParse(value).success).optional(),
  /** This restore undid another. */
  isReversal: z.boolean().optional(),
  /** The agent knows of this restore. */
  told: z.boolean().optional(),
})

export type Entry = z.infer<typeof entry>

const cachedSessions = 20

export class Archive {
  readonly #folder: string
  readonly #queue = new TaskQueue()
  readonly #cache = new Map<string, Promise<Entry[]>>()
  /** As of the latest sweep, and the packs that were written since. */
  #bytes = 0

  constructor(folder: string) {
    this.#folder = folder
  }

  /** It is an object directory to git. */
  folderOf(ref: SessionRef): string {
    return join(this.#folder, createHash('sha256').update(sessionKey(ref)).digest('hex').slice(0, 32))
  }

  /** Oldest first. */
  async entries(ref: SessionRef): Promise<Entry[]> {
    const folder = this.folderOf(ref)
    const reading = this.#cache.get(folder) ?? readEntries(folder)
    this.#remember(folder, reading)
    return (await reading).filter(({ at }) => Date.now() - at < bounds.age)
  }

  /** With `source`, its blobs are stored too, and first. */
  save(ref: SessionRef, saved: Entry, source?: GitPlace): Promise<void> {
    const folder = this.folderOf(ref)
    return this.#queue.run(async () => {
      await mkdir(join(folder, 'pack'), { recursive: true, mode: 0o700 })
      if (source) await writePack(source, blobsOf(saved.changes), join(folder, 'pack', saved.id))
      await replaceFile(join(folder, `${saved.id}.json`), JSON.stringify(saved))
      const others = (await this.entries(ref)).filter(({ id }) => id !== saved.id)
      this.#remember(folder, Promise.resolve(inOrder([...others, saved])))
      if (source) this.#bytes += await bytesOf(folder, saved.id)
      if (this.#bytes > bounds.totalBytes || others.length >= bounds.entriesPerSession) await this.#sweep()
    })
  }

  /** Removes what is past the bounds. */
  sweep(): Promise<void> {
    return this.#queue.run(() => this.#sweep())
  }

  idle(): Promise<void> {
    return this.#queue.run(() => {})
  }

  async #sweep(): Promise<void> {
    const { bytes, thinned } = await sweep(this.#folder)
    this.#bytes = bytes
    for (const folder of thinned) this.#cache.delete(folder)
  }

  #remember(folder: string, entries: Promise<Entry[]>): void {
    this.#cache.delete(folder)
    this.#cache.set(folder, entries)
    for (const oldest of [...this.#cache.keys()].slice(0, -cachedSessions)) this.#cache.delete(oldest)
  }
}

/** Undefined if it is missing or damaged, or of a later format. */
export function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return readFile(file, 'utf8')
    .then((text) => schema.parse(JSON.parse(text)))
    .catch(() => undefined)
}

async function readEntries(folder: string): Promise<Entry[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.json'))
  const entries = await mapFew(names, (name) => readJson(join(folder, name), entry))
  return inOrder(entries.filter((one) => one !== undefined))
}

function inOrder(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => a.at - b.at)
}
