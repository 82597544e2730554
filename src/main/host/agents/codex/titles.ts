/** Codex's titles, which it appends to `session_index.jsonl`. The last row for a thread wins. */
import { oneLine } from '../../../../shared/printable'
import { openBytes } from '../logs/bytes'
import { logFileAt } from '../logs/files'
import { string } from '../logs/json'
import { withLines } from '../logs/lines'

export class Titles {
  readonly #path: string
  #version?: string
  #titles = new Map<unknown, string | undefined>()
  /** What each session was last told. */
  readonly #given = new Map<string, { parentId?: string; title?: string }>()

  constructor(path: string) {
    this.#path = path
  }

  /** A fork goes by its parent's title until it has one of its own. */
  of(threadId: string, parentId: string | undefined): string | undefined {
    this.#refresh()
    const title = this.#lookUp(threadId, parentId)
    this.#given.set(threadId, { parentId, title })
    return oneLine(title) || undefined
  }

  /** The sessions whose title is no longer the one that they were given. */
  outdated(): string[] {
    this.#refresh()
    return [...this.#given].flatMap(([id, { parentId, title }]) => (title === this.#lookUp(id, parentId) ? [] : id))
  }

  #lookUp(threadId: string, parentId: string | undefined): string | undefined {
    return this.#titles.get(threadId) ?? (parentId && this.#titles.get(parentId))
  }

  #refresh(): void {
    const file = logFileAt('', this.#path)
    const version = file && `${file.size}:${file.modifiedAt}`
    if (version === this.#version) return
    this.#version = version
    try {
      this.#titles = withLines(
        openBytes(this.#path),
        (lines) => new Map(Array.from(lines.forwards(), ({ row }) => [row?.id, string(row?.thread_name)])),
      )
    } catch {
      // Without the index, a session still has its first prompt for a title.
      this.#titles.clear()
    }
  }
}
