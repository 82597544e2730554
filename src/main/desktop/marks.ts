/** The user's marks on sessions and folders. A change sets the given marks, and keeps the others. */
import { EventEmitter } from 'node:events'
import type { SessionKey } from '../../shared/session'
import type { AllMarks, FolderMarks, Marks } from '../../shared/stored-marks'
import type { StoredFile } from '../storage/stored-file'

export class MarkKeeper {
  readonly events = new EventEmitter<{ changed: [AllMarks] }>()
  readonly #file: StoredFile<AllMarks>

  constructor(file: StoredFile<AllMarks>) {
    this.#file = file
  }

  get all(): AllMarks {
    return this.#file.value
  }

  markSessions(keys: readonly SessionKey[], change: Marks): Promise<void> {
    return this.#save({ ...this.all, sessions: withMarks(this.all.sessions, keys, change) })
  }

  markFolder(folder: string, change: FolderMarks): Promise<void> {
    return this.#save({ ...this.all, folders: withMarks(this.all.folders, [folder], change) })
  }

  #save(marks: AllMarks): Promise<void> {
    const saved = this.#file.set(marks)
    this.events.emit('changed', marks)
    return saved
  }
}

function withMarks<T extends object>(marked: Record<string, T>, keys: readonly string[], change: T): Record<string, T> {
  const next = new Map(Object.entries(marked))
  for (const key of keys) {
    const set = Object.entries({ ...next.get(key), ...change }).filter(([, value]) => value)
    if (set.length > 0) next.set(key, Object.fromEntries(set) as T)
    else next.delete(key)
  }
  return Object.fromEntries(next)
}
