import type { StoredSession } from '../source'
import type { LogFile, LogStore } from './store'

const largeBytes = 4 * 1024 * 1024

/** A log file as a source's session. */
export class StoredLog implements StoredSession, LogFile {
  declare readonly sessionId: string
  declare readonly path: string
  declare readonly size: number
  declare readonly modifiedAt: number
  readonly #store: LogStore
  readonly #renames: number

  /** `renames` counts the changes to a title that is kept outside the log. */
  constructor(store: LogStore, file: LogFile, renames: number) {
    Object.assign(this, file)
    this.#store = store
    this.#renames = renames
  }

  get store(): LogStore {
    return this.#store
  }

  get revision(): string {
    return `${this.size} ${this.modifiedAt} ${this.#renames} ${this.path}`
  }

  get isLarge(): boolean {
    return this.size > largeBytes
  }
}
