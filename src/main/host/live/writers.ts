/**
 * Keeps Rejoin from becoming a session's second writer.
 * A program can show as a live process that holds the session, or only by the turn that it is adding to the log.
 */
import { Failure } from '../../../shared/problem'
import { rowOf } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { Library } from '../library/library'
import { limits } from '../limits'
import { processOf } from '../processes/running'
import type { ProcessTrees } from '../processes/trees'
import { holdsWithin } from '../waiting'
import { loggedMode } from './setup'

export class Writers {
  readonly #library: Library
  readonly #trees: ProcessTrees
  readonly #ref: SessionRef
  #ownMode?: Promise<string | undefined>

  constructor(library: Library, trees: ProcessTrees, ref: SessionRef) {
    this.#library = library
    this.#trees = trees
    this.#ref = ref
  }

  /** A holder without a process id has a lock, with which its agent refuses a second writer by itself. */
  async stranger(): Promise<number | undefined> {
    return (await this.#trees.strangers(await this.#holders()))[0]
  }

  async refuseHolders(): Promise<void> {
    if ((await this.stranger()) !== undefined) throw new Failure({ key: 'chat.held', remedies: ['retry', 'fork'] })
  }

  /** Rows up to `ownUntil` were written for Rejoin, over an earlier connection. */
  async refuseRunningTurn(ownUntil: number): Promise<void> {
    const { items } = await this.#library.page(this.#ref)
    const last = items.map(rowOf).findLast((row) => row && row.type !== 'injected')
    const isOver =
      !last || (last.parent === undefined && ['message', 'turn_result', 'compaction', 'notice'].includes(last.type))
    const at = last?.at ?? 0
    if (isOver || at <= ownUntil || Math.abs(Date.now() - at) > limits.foreignTurn) return
    throw new Failure({ key: 'chat.beingWritten', remedies: ['retry', 'fork'] })
  }

  /** The log is now as Rejoin leaves it. */
  noteMode(): void {
    this.#ownMode = this.#loggedMode()
  }

  /** Whether another program has since left the session in a mode other than `current`, which takes no turn. */
  async hasChangedMode(current: string | undefined): Promise<boolean> {
    if (!this.#ownMode) return false
    const [then, now] = await Promise.all([this.#ownMode, this.#loggedMode()])
    return now !== undefined && now !== then && now !== current
  }

  /** A closed session's process can take a moment to write its last rows and go. */
  async untilLetGo(closing: Promise<void>, writesAsItExits = false): Promise<void> {
    const [exiting] = await Promise.all([writesAsItExits ? this.#ownHolders() : [], closing])
    await holdsWithin(limits.release, async () => {
      const running = await Promise.all(exiting.map(processOf))
      return !running.some(Boolean) && (await this.#ownHolders()).length === 0
    })
  }

  async #ownHolders(): Promise<number[]> {
    const pids = await this.#holders().catch(() => [])
    const strangers = await this.#trees.strangers(pids)
    return pids.filter((pid) => !strangers.includes(pid))
  }

  #loggedMode(): Promise<string | undefined> {
    return this.#library.setup(this.#ref).then(loggedMode, () => undefined)
  }

  async #holders(): Promise<number[]> {
    return (await this.#library.holders(this.#ref)).flatMap(({ pid }) => pid ?? [])
  }
}
