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

const followed = z.object({
  /** The folder that its log named before the first move. */
  folder: z.string(),
  moves: z.array(folderMove),
  /** Where picks that were taken back had put it. A log names the folder of its last turn, which may be one of these. */
  wrong: z.array(z.string()).optional(),
})
type Followed = z.infer<typeof followed>

export const foldersFile = z.object({
  /** The rules: old folder to new folder. */
  moved: z.record(z.string(), z.string()).default({}),
  sessions: z.record(z.string(), followed).default({}),
})
type Stored = z.infer<typeof foldersFile>

export class MovedFolders {
  readonly #rules: Map<string, string>
  readonly #followed: Map<string, Followed>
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
    const known = this.#followed.get(key)
    const start = known?.wrong?.includes(logged.cwd) ? known.folder : logged.cwd
    const earlier = known?.moves ?? this.#inherited(start, attachedIn)
    const moves = [...earlier, ...this.#further(afterMoves(start, earlier))]
    if (!known && moves.length === 0) return logged
    if (moves.length !== known?.moves.length) this.#follow(key, { folder: start, ...known, moves })
    const cwd = afterMoves(start, moves)
    if (cwd === logged.cwd) return { ...logged, moves }
    // The branch of a merged worktree went with it.
    const { worktree: _, branch, ...session } = logged
    return {
      ...session,
      ...(branch && !moves.at(-1)?.merged && { branch }),
      cwd,
      moves,
      folderMissing: !this.#exists(cwd),
    }
  }

  locate(from: string, to: string): Promise<void> {
    this.#rules.set(from, to)
    return this.#save()
  }

  /** Puts `to` in place of a wrong pick, or with none takes the pick back. A log that was repaired stays as it is. */
  correct(from: string, was: string, to: string | undefined): Promise<void> {
    const right = to === undefined || to === from ? [] : [{ from, to }]
    if (this.#rules.get(from) === was) {
      this.#rules.delete(from)
      for (const move of right) this.#rules.set(from, move.to)
    }
    for (const [key, { folder, moves, wrong = [] }] of this.#followed) {
      const index = moves.findLastIndex((move) => move.from === from && move.to === was)
      const undone = index < 0 ? [] : moves.slice(index)
      if (undone.length === 0 || undone.some(({ repaired }) => repaired)) continue
      const places = undone.map((_, count) => afterMoves(folder, moves.slice(0, index + count + 1)))
      this.#follow(key, {
        folder,
        moves: [...moves.slice(0, index), ...right],
        wrong: [...new Set([...wrong, ...places])],
      })
    }
    return this.#save()
  }

  /** A repair changes the folder that a log names, and not the paths in its rows. */
  noteRepair({ agent, from, to, sessions }: RepairPlan): void {
    for (const { id, from: folder } of sessions) {
      const key = sessionKey(localRef(agent, id))
      const earlier = this.#followed.get(key)?.moves.filter(({ repaired }) => repaired) ?? []
      this.#follow(key, { folder, moves: [...earlier, { from, to, repaired: true }] })
    }
  }

  /** These sessions, as they are placed now, ran in a worktree that has been merged into the checkout `to`. */
  noteMerge(sessions: SessionSummary[], from: string, to: string): Promise<void> {
    for (const session of sessions) {
      const key = sessionKey(session)
      const known = this.#followed.get(key) ?? { folder: session.cwd, moves: [] }
      this.#follow(key, { ...known, moves: [...known.moves, { from, to, merged: true }] })
    }
    return this.#save()
  }

  /** A fork's log can name the folder that its original had, while it runs where that went. */
  #inherited(folder: string, attachedIn = folder): FolderMove[] {
    if (attachedIn === folder) return []
    const leadThere = ({ moves }: Followed) => !moves.at(-1)?.repaired && afterMoves(folder, moves) === attachedIn
    return this.#followed.values().find(leadThere)?.moves ?? []
  }

  /** The rules that lead from a folder that is gone to where it went. A subfolder goes with its parent. */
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
      // A subfolder that is gone from the new place too is missing there.
      if (!next) return this.#exists(moves.at(-1)?.to ?? folder) ? moves : []
      moves.push(next)
    }
    return moves
  }

  #follow(key: string, session: Followed): void {
    this.#followed.set(key, session)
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
