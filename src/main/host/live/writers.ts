/**
 * Keeps Rejoin from becoming a session's second writer.
 * A program can show as a live process that holds the session, or only by the turns that it adds to the log.
 */
import { type Cursor, type HistoryItem, type PromptBlock, textOf } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import { type RowId, rowId, rowOf } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { Families } from '../processes/families'
import { limits } from '../limits'
import type { ItemRecord } from '../acp/record'
import { holdsWithin } from '../waiting'
import type { Library, Unsubscribe } from '../library/library'

export class Writers {
  readonly #library: Library
  readonly #families: Families
  readonly #ref: SessionRef
  /** The log is accounted for up to here. */
  #cursor?: Cursor
  /** Prompts that were sent and have not been seen in the log yet. */
  #expected: string[] = []
  readonly #ownPrompts = new Set<string>()
  #overtaken = false
  #unfollow?: Unsubscribe

  constructor(library: Library, families: Families, ref: SessionRef) {
    this.#library = library
    this.#families = families
    this.#ref = ref
  }

  /** The session was attached, with the log as it stood at `position`. */
  reset(position: Cursor | undefined): void {
    this.#cursor = position
    this.#expected = []
    this.#overtaken = false
  }

  /** Rejoin is about to write. */
  expect(blocks: PromptBlock[]): void {
    this.unwatch()
    this.#expected.push(textOf(blocks).trim())
  }

  /** A holder without a process id has a lock, with which its agent refuses a second writer by itself. */
  async refuseHolders(): Promise<void> {
    const [pid] = await this.#families.strangers(await this.#holders())
    if (pid === undefined) return
    throw new Failure({ key: 'chat.heldBy', values: { pid: String(pid) }, remedies: ['retry', 'fork'] })
  }

  /** Rows up to `ownUntil` were written for Rejoin, in an earlier attachment. */
  async refuseRunningTurn(ownUntil: number): Promise<void> {
    const { items } = await this.#library.page(this.#ref)
    const last = items.map(rowOf).findLast((row) => row && row.type !== 'injected')
    const isOver =
      !last || (last.parent === undefined && ['message', 'turn_result', 'compaction', 'notice'].includes(last.type))
    const at = last?.at ?? 0
    if (isOver || at <= ownUntil || Math.abs(Date.now() - at) > limits.foreignTurn) return
    throw new Failure({ key: 'chat.beingWritten', remedies: ['retry', 'fork'] })
  }

  /** Whether the log has a turn that the attached agent knows nothing of. `seen` has the rows that came from it. */
  async overtaken(seen: ItemRecord): Promise<boolean> {
    const from = this.#cursor
    const end = await this.#library.end(this.#ref)
    if (from !== undefined && from !== end) {
      const items = await this.#library.after(this.#ref, from).catch(() => 'stale' as const)
      this.#overtaken ||= items === 'stale' || turnsOf(items).some((turn) => !this.#claim(turn, seen))
    }
    this.#cursor = end
    return this.#overtaken
  }

  watch(onWrite: () => void): void {
    if (this.#cursor !== undefined) this.#unfollow ??= this.#library.follow(this.#ref, this.#cursor, onWrite)
  }

  unwatch(): void {
    this.#unfollow?.()
    this.#unfollow = undefined
  }

  /** A closed session's process can take a moment to write its last rows and go. */
  async untilLetGo(): Promise<void> {
    await holdsWithin(limits.release, async () => {
      const pids = await this.#holders().catch(() => [])
      return (await this.#families.strangers(pids)).length === pids.length
    })
  }

  async #holders(): Promise<number[]> {
    return (await this.#library.holders(this.#ref)).flatMap(({ pid }) => pid ?? [])
  }

  /** Prompts get their ids in the log only, so a turn is known by its replies, or else by its words. */
  #claim({ id, text, rows }: LoggedTurn, seen: ItemRecord): boolean {
    // A command that ran without the model adds nothing to the conversation. Changing the model is logged as one.
    if (this.#ownPrompts.has(id) || (text.startsWith('/') && rows.length === 0)) return true
    const index = this.#expected.findIndex((sent) => sent === text)
    if (index < 0 && !rows.some((row) => seen.row(row))) return false
    this.#expected.splice(0, index + 1)
    this.#ownPrompts.add(id)
    return true
  }
}

interface LoggedTurn {
  id: string
  text: string
  rows: RowId[]
}

function turnsOf(items: HistoryItem[]): LoggedTurn[] {
  const turns: LoggedTurn[] = []
  for (const row of items.map(rowOf)) {
    if (!row || row.parent !== undefined) continue
    if (row.type === 'user') turns.push({ id: row.id, text: textOf(row.blocks).trim(), rows: [] })
    else if (row.type !== 'notice' && row.type !== 'injected') turns.at(-1)?.rows.push(rowId(row))
  }
  return turns
}
