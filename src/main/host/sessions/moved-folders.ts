/**
 * Where sessions are now, whose logs name a folder that has moved.
 *
 * Locating a folder makes a rule, which every session follows whose folder is gone. A session keeps the moves that it
 * has followed, so it stays put when something else takes the old name. A session that lives under the old name again
 * ends the rule: from then on, that name is another folder's.
 */
import { existsSync } from 'node:fs'
import { z } from 'zod'
import type { RepairPlan } from '../../../shared/doctor'
import { afterMoves, isInFolder } from '../../../shared/inspector/paths'
import { type FolderMove, localRef, sessionKey, type SessionSummary } from '../../../shared/session'
import { folderMove } from '../../../shared/ipc/sessions'

export const foldersFile = z.object({
  /** The rules: old folder to new folder. */
  moved: z.record(z.string(), z.string()).default({}),
  sessions: z.record(z.string(), z.array(folderMove)).default({}),
})
type Stored = z.infer<typeof foldersFile>

export class MovedFolders {
  readonly #rules: Map<string, string>
  readonly #followed: Map<string, FolderMove[]>
  readonly #store: (value: Stored) => Promise<void>
  readonly #exists: (path: string) => boolean
  #saving?: Promise<void>

  constructor(
    { moved, sessions }: Stored,
    store = async (_: Stored) => {},
    exists: (path: string) => boolean = existsSync,
  ) {
    this.#rules = new Map(Object.entries(moved))
    this.#followed = new Map(Object.entries(sessions))
    this.#store = store
    this.#exists = exists
  }

  any(): boolean {
    return this.#rules.size + this.#followed.size > 0
  }

  /** The session as its log has it, put where it is now. `attachedIn` is where its agent is running. */
  place(logged: SessionSummary, attachedIn?: string): SessionSummary {
    if (!this.any()) return logged
    const key = sessionKey(logged)
    const earlier = this.#followed.get(key) ?? this.#inherited(logged.cwd, attachedIn)
    const moves = [...earlier, ...this.#further(afterMoves(logged.cwd, earlier))]
    if (moves.length === 0) return logged
    if (moves.length !== this.#followed.get(key)?.length) this.#follow(key, moves)
    const cwd = afterMoves(logged.cwd, moves)
    return { ...logged, cwd, moves, folderMissing: cwd === logged.cwd ? logged.folderMissing : !this.#exists(cwd) }
  }

  locate(from: string, to: string): Promise<void> {
    this.#rules.set(from, to)
    return this.#save()
  }

  /** Puts `to` in place of a wrong pick, or with none takes the pick back. A log that was repaired stays as it is. */
  correct(from: string, wrong: string, to: string | undefined): Promise<void> {
    const right = to === undefined || to === from ? [] : [{ from, to }]
    if (this.#rules.get(from) === wrong) {
      this.#rules.delete(from)
      for (const move of right) this.#rules.set(from, move.to)
    }
    for (const [key, moves] of this.#followed) {
      const index = moves.findLastIndex((move) => move.from === from && move.to === wrong)
      if (index >= 0 && !moves.slice(index).some(({ repaired }) => repaired))
        this.#follow(key, [...moves.slice(0, index), ...right])
    }
    return this.#save()
  }

  /** A repair changes the folder that a log names, and not the paths in its rows. */
  noteRepair({ agent, from, to, sessions }: RepairPlan): void {
    for (const { id } of sessions) {
      const key = sessionKey(localRef(agent, id))
      const earlier = this.#followed.get(key)?.filter(({ repaired }) => repaired) ?? []
      this.#follow(key, [...earlier, { from, to, repaired: true }])
    }
  }

  /** A fork's log can name the folder that its original had, while it runs where that went. */
  #inherited(folder: string, attachedIn = folder): FolderMove[] {
    if (attachedIn === folder) return []
    const leadThere = (moves: FolderMove[]) => !moves.at(-1)?.repaired && afterMoves(folder, moves) === attachedIn
    return this.#followed.values().find(leadThere) ?? []
  }

  /** The rules that lead from a folder that is gone to one that exists. A subfolder goes with its parent. */
  #further(folder: string): FolderMove[] {
    const rules = Array.from(this.#rules, ([from, to]) => ({ from, to }))
    const covering = rules.filter(({ from }) => isInFolder(folder, from))
    if (covering.length === 0) return []
    if (this.#exists(folder)) {
      for (const { from } of covering) this.#rules.delete(from)
      void this.#save()
      return []
    }
    // The most specific rule wins, and each is used once, so rules in a circle come to an end.
    rules.sort((a, b) => b.from.length - a.from.length)
    const moves: FolderMove[] = []
    for (let current = folder; moves.length === 0 || !this.#exists(current); current = afterMoves(folder, moves)) {
      const next = rules.find((rule) => !moves.includes(rule) && isInFolder(current, rule.from))
      if (!next) return []
      moves.push(next)
    }
    return moves
  }

  #follow(key: string, moves: FolderMove[]): void {
    if (moves.length > 0) this.#followed.set(key, moves)
    else this.#followed.delete(key)
    void this.#save()
  }

  /** Once for all that changes in one go. What cannot be written holds in memory, and is tried again before quitting. */
  #save(): Promise<void> {
    if (this.#saving) return this.#saving
    const saving = Promise.resolve().then(() => {
      this.#saving = undefined
      return this.#store({ moved: Object.fromEntries(this.#rules), sessions: Object.fromEntries(this.#followed) })
    })
    saving.catch(() => {})
    return (this.#saving = saving)
  }
}
