/** What the desktop stores. None of it is conversation. */
import { hash } from 'node:crypto'
import { glob } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Problem } from '../../shared/problem'
import { sessionRef } from '../../shared/ipc/session-ref'
import { thisMachine } from '../../shared/session'
import { draft } from '../../shared/draft'
import { type AllMarks, allMarks } from '../../shared/stored-marks'
import type { Settings } from '../../shared/settings'
import { readStored } from './read-stored'
import { settingsFile, upgradeSettings } from './settings-file'
import { StoredFile } from './stored-file'

const windowState = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }).optional(),
  maximized: z.boolean().default(false),
  /** The unread marks account for all that was written up to this time. */
  markedUntil: z.number().optional(),
  zoom: z.number().min(-4).max(6).default(0),
  selected: sessionRef.extend({ machine: sessionRef.shape.machine.default(thisMachine) }).optional(),
})
export type WindowState = z.infer<typeof windowState>

const draftFile = z.object({ key: z.string().optional(), draft: draft.optional() })
type DraftFile = StoredFile<z.infer<typeof draftFile>>

export class UserData {
  readonly settings: StoredFile<Settings>
  readonly marks: StoredFile<AllMarks>
  readonly window: StoredFile<WindowState>
  readonly #folder: string
  readonly #onProblem: (problem: Problem) => void
  readonly #drafts = new Map<string, DraftFile>()

  constructor(folder: string, onProblem: (problem: Problem) => void) {
    this.#folder = folder
    this.#onProblem = onProblem
    this.settings = new StoredFile(join(folder, 'settings.json'), settingsFile, onProblem, { upgrade: upgradeSettings })
    this.marks = new StoredFile(join(folder, 'marks.json'), allMarks, onProblem)
    this.window = new StoredFile(join(folder, 'window.json'), windowState, onProblem, { whole: true })
  }

  /** A file each, so that typing in one session does not rewrite the images pasted into another. */
  draft(key: string): DraftFile {
    const path = join(this.#folder, 'drafts', `${hash('sha256', key).slice(0, 32)}.json`)
    const file = this.#drafts.get(key) ?? new StoredFile(path, draftFile, this.#onProblem, { whole: true })
    this.#drafts.set(key, file)
    return file
  }

  /** Those that this run has read or written. */
  openDrafts(): DraftFile[] {
    return [...this.#drafts.values()]
  }

  async draftKeys(): Promise<string[]> {
    const cwd = join(this.#folder, 'drafts')
    const names = await Array.fromAsync(glob('*.json', { cwd }))
    return names.flatMap((name) => readStored(join(cwd, name), draftFile).value.key ?? [])
  }

  /** Waits for every write. Rejects if something that the user typed is still not on disk. */
  async flush(): Promise<void> {
    const typed = [this.settings, ...this.openDrafts()].map((file) => file.flush())
    const others = [this.marks, this.window].map((file) => file.flush())
    await Promise.allSettled([...typed, ...others])
    await Promise.all(typed)
  }
}
