/** Takes a snapshot before and after each turn, and stores the difference. Whatever fails here, the turn goes on. */
import { randomUUID } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { checksumOf } from '../../../shared/checksum'
import { textOf } from '../../../shared/items'
import { commandOf, type Outgoing } from '../../../shared/live'
import { type Outcome, type Problem, settle, toProblem } from '../../../shared/problem'
import { type SessionKey, type SessionRef, sessionKey } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import type { BeginTurn, RecordedTurn, Recorder } from '../live/recorder'
import type { TurnWork } from '../live/turn-work'
import { settlesWithin } from '../waiting'
import { type Archive, type Entry, entry } from './archive'
import { bounds } from './bounds'
import type { FolderTurns } from './folder-turns'
import type { Folders } from './folders'
import { noteOf } from './note'
import { entryOf, type OpenTurn } from './open-turn'

/** Git reads a file again for as long as it is of the same second as the index. */
const untilTimesDiffer = 1100
/** Starting to copy a large repository's blobs would hold the message up. */
const untilMessageHasGone = 100

export class TurnRecorder implements Recorder {
  readonly #folders: Folders
  readonly #archive: Archive
  readonly #changed: (ref: SessionRef) => void
  /** For each session, what is still to be stored. */
  readonly #storing = new Map<SessionKey, TaskQueue>()
  /** A turn has this moment ended there, and its last snapshot serves a queued message too. */
  readonly #justEnded = new Set<string>()
  /** A snapshot has kept a message waiting too long there, and is still under way. */
  readonly #overdue = new Set<string>()

  constructor(folders: Folders, archive: Archive, changed: (ref: SessionRef) => void) {
    this.#folders = folders
    this.#archive = archive
    this.#changed = changed
  }

  warm(cwd: string): void {
    // A turn meets the same problem again, and keeps it.
    void settle(() => this.#folders.refresh(cwd))
  }

  async prepare(ref: SessionRef, cwd: string): Promise<BeginTurn> {
    const [outcome, entries] = await Promise.all([this.#snapshot(cwd), this.#archive.entries(ref)])
    const untold = entries.filter(({ kind, told }) => kind === 'restore' && !told)
    // A command would take a note for its argument.
    return (message) => this.#begin(ref, cwd, message, outcome, commandOf(textOf(message.blocks)) ? [] : untold)
  }

  /** Resolves once the turns that have ended are stored: those of one session, or of all. */
  async stored(ref?: SessionRef): Promise<void> {
    const queues = [...this.#storing].filter(([key]) => !ref || key === sessionKey(ref))
    await Promise.all(queues.map(([, queue]) => queue.run(() => {})))
  }

  async #snapshot(cwd: string): Promise<Outcome<FolderTurns>> {
    const tooSlow = { problem: { key: 'undo.tooSlow' } satisfies Problem }
    if (this.#overdue.has(cwd)) return tooSlow
    const folder = this.#justEnded.has(cwd) ? this.#folders.of(cwd) : this.#folders.snapshot(cwd, true)
    const taking = settle(async () => (await folder).expectTurn())
    if (await settlesWithin(bounds.beforeSend, taking)) return taking
    this.#overdue.add(cwd)
    void taking.then(() => this.#overdue.delete(cwd))
    return tooSlow
  }

  #begin(
    ref: SessionRef,
    cwd: string,
    message: Outgoing,
    outcome: Outcome<FolderTurns>,
    untold: Entry[],
  ): RecordedTurn {
    const folder = 'value' in outcome ? outcome.value : undefined
    const leftOut = [...(folder?.copy.leftOut ?? [])]
    const turn: OpenTurn = { ref, id: randomUUID(), at: Date.now(), prompts: [message.id], changes: [], leftOut }
    let hasEnded = false
    setTimeout(() => void folder?.copy.copyBorrowed(), untilMessageHasGone).unref()
    folder?.begin(turn)
    this.#changed(ref)
    return {
      note: noteOf(untold),
      taken: (id, logId) => {
        turn.prompts = [...new Set([...turn.prompts, id, logId ?? id])]
        if (id === message.id && logId === undefined) turn.checksum = checksumOf(message.blocks)
        if (hasEnded) this.#amend(ref, turn.id, { prompts: turn.prompts, checksum: turn.checksum })
        else void folder?.writeDown()
        if (id !== message.id) this.#changed(ref)
        if (id === message.id) for (const restore of untold) this.#amend(ref, restore.id, { told: true })
      },
      end: async (work) => {
        hasEnded = true
        if ('problem' in outcome) return this.#store(ref, () => this.#saveWithout(turn, cwd, outcome.problem))
        await this.#end(outcome.value, turn, cwd, work)
      },
    }
  }

  async #end(folder: FolderTurns, turn: OpenTurn, cwd: string, work: TurnWork): Promise<void> {
    const { copy } = folder
    const ending = folder.end(turn).then(() => copy.leftOut)
    this.#store(turn.ref, async () => {
      try {
        const leftOut = await ending
        const [edited] = await Promise.all([wholePaths(cwd, work.edited), copy.copyBorrowed()])
        const finished = await entryOf(turn, copy, leftOut, { ...work, edited })
        await this.#archive.save(turn.ref, finished, copy.store.place(copy.objects))
      } catch (error) {
        await this.#saveWithout(turn, cwd, toProblem(error))
      } finally {
        await folder.forget(turn)
        if (turn.changes.length > 0 || copy.isWorn) setTimeout(() => this.warm(cwd), untilTimesDiffer).unref()
      }
    })
    const inTime = await settlesWithin(bounds.afterTurn, ending)
    if (!inTime || 'problem' in (await settle(() => ending))) return
    this.#justEnded.add(cwd)
    setImmediate(() => this.#justEnded.delete(cwd))
  }

  #saveWithout({ ref, id, at, prompts, checksum }: OpenTurn, root: string, problem: Problem): Promise<void> {
    return this.#archive.save(ref, entry.parse({ id, kind: 'turn', at, root, prompts, checksum, problem }))
  }

  #amend(ref: SessionRef, id: string, fields: Partial<Entry>): void {
    this.#store(ref, async () => {
      const stored = (await this.#archive.entries(ref)).find((one) => one.id === id)
      if (stored) await this.#archive.save(ref, { ...stored, ...fields })
    })
  }

  /** With a full disk, a turn has no entry. */
  #store(ref: SessionRef, work: () => Promise<void>): void {
    const key = sessionKey(ref)
    const queue = this.#storing.get(key) ?? new TaskQueue()
    this.#storing.set(key, queue)
    void settle(() => queue.run(work)).then(() => {
      if (queue.isIdle) this.#storing.delete(key)
      this.#changed(ref)
    })
  }
}

/** An agent may name a file by way of a link. */
function wholePaths(cwd: string, paths: string[]): Promise<string[]> {
  const whole = [...new Set(paths.map((path) => resolve(cwd, path)))]
  const inRealFolder = async (path: string): Promise<string> =>
    realpath(path).catch(async () =>
      dirname(path) === path ? path : join(await inRealFolder(dirname(path)), basename(path)),
    )
  return Promise.all(whole.map(inRealFolder))
}
