/** The sessions that were archived in dsh's own interface, which lists them in `workspace.json`. */
import { logFileAt, readFields } from '../logs/files'
import { fields, strings } from '../logs/json'

export class Archive {
  readonly path: string
  #version?: string
  #ids = new Set<string>()
  /** What each session was last told. */
  readonly #given = new Map<string, boolean>()

  constructor(path: string) {
    this.path = path
  }

  has(sessionId: string): boolean {
    const archived = this.#current().has(sessionId)
    this.#given.set(sessionId, archived)
    return archived
  }

  /** The sessions that have been archived or brought back since they were asked about. */
  outdated(): string[] {
    const ids = this.#current()
    return [...this.#given].flatMap(([id, archived]) => (archived === ids.has(id) ? [] : id))
  }

  #current(): Set<string> {
    const file = logFileAt('', this.path)
    const version = file && `${file.size}:${file.modifiedAt}`
    if (version !== this.#version) this.#ids = new Set(strings(fields(readFields(this.path).global).archivedSessionIds))
    this.#version = version
    return this.#ids
  }
}
