/**
 * The turns that are running in one project. Each snapshot's changes go to all of them, and are written down beside the
 * working copy, so that a turn can still be undone after Rejoin was killed in it.
 */
import { join } from 'node:path'
import { z } from 'zod'
import { type SessionRef, sessionKey } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import { replaceFile } from '../../storage/replace-file'
import { bounds } from './bounds'
import { type Change, joinChanges } from './changes'
import { objectFormats } from './object-store'
import { type OpenTurn, openTurn } from './open-turn'
import type { WorkingCopy } from './working-copy'

export const journalName = 'turns.json'

export const journal = z.object({
  root: z.string(),
  format: z.enum(objectFormats),
  git: z.object({ objects: z.string(), excludeFile: z.string(), gitDir: z.string() }).optional(),
  turns: z.array(openTurn),
})

export class FolderTurns {
  readonly copy: WorkingCopy
  usedAt = Date.now()
  readonly #running = new Set<OpenTurn>()
  /** Those too that have ended, and are being stored. */
  readonly #unstored = new Set<OpenTurn>()
  /** Files that were restored since the latest snapshot, and for which session. */
  readonly #restored = new Map<string, string>()
  readonly #writes = new TaskQueue()
  /** Until then, a message that has had its snapshot may still begin a turn. */
  #expectedUntil = 0

  constructor(copy: WorkingCopy) {
    this.copy = copy
    copy.listener = (changes) => this.#gather(changes)
  }

  get isInUse(): boolean {
    return this.hasTurns || Date.now() < this.#expectedUntil || !this.copy.isIdle || !this.#writes.isIdle
  }

  get hasTurns(): boolean {
    return this.#unstored.size > 0
  }

  runningFor(ref: SessionRef): OpenTurn | undefined {
    return this.#running.values().find((turn) => sessionKey(turn.ref) === sessionKey(ref))
  }

  expectTurn(): this {
    this.#expectedUntil = Date.now() + bounds.beforeSend
    return this
  }

  begin(turn: OpenTurn): void {
    this.#expectedUntil = 0
    this.#running.add(turn)
    this.#unstored.add(turn)
    void this.writeDown()
  }

  /** Takes the turn's last snapshot. */
  async end(turn: OpenTurn): Promise<void> {
    await this.copy.snapshot().finally(() => this.#running.delete(turn))
  }

  forget(turn: OpenTurn): Promise<void> {
    this.usedAt = Date.now()
    this.#unstored.delete(turn)
    return this.writeDown()
  }

  /** Another session's running turn must not pass these off as its own work. */
  noteRestore(ref: SessionRef, paths: string[]): void {
    if (this.#running.size > 0) for (const path of paths) this.#restored.set(path, sessionKey(ref))
  }

  /** A turn goes on without this, if the disk is full. */
  writeDown(): Promise<void> {
    const { folder, ...place } = this.copy.place
    const write = () => replaceFile(join(folder, journalName), JSON.stringify({ ...place, turns: [...this.#unstored] }))
    return this.#writes.run(write).catch(() => {})
  }

  async remove(): Promise<void> {
    await this.#writes.run(() => {})
    await this.copy.remove()
  }

  async #gather(changes: Change[]): Promise<void> {
    if (changes.length === 0) return
    for (const turn of this.#running) {
      const own = sessionKey(turn.ref)
      const isShared = ({ path }: Change) => this.#running.size > 1 || (this.#restored.get(path) ?? own) !== own
      const news = changes.map((change): Change => (isShared(change) ? { ...change, doubt: 'shared' } : change))
      turn.changes = joinChanges([turn.changes, news])
    }
    for (const { path } of changes) this.#restored.delete(path)
    if (this.#running.size > 0) await this.writeDown()
  }
}
