/** Codex's titles, which it appends to `session_index.jsonl`. The last row for a thread wins. */
import { oneLine } from '../../../../shared/printable'
import { titleWithoutBrief } from '../../../../shared/session-mention'
import { openBytes } from '../logs/bytes'
import { logFileAt } from '../logs/files'
import { string } from '../logs/json'
import { withLines } from '../logs/lines'

export class Titles {
  readonly #path: string
  #version?: string
  #titles = new Map<unknown, string | undefined>()
  /** What each session was last told. */
  readonly #given = new Map<string, string | undefined>()

  constructor(path: string) {
    this.#path = path
  }

  of(threadId: string): string | undefined {
    this.#refresh()
    const title = this.#titles.get(threadId)
    this.#given.set(threadId, title)
    return titleWithoutBrief(oneLine(title)) || undefined
  }

  /** The sessions whose title is no longer the one that they were given. */
  outdated(): string[] {
    this.#refresh()
    return [...this.#given].flatMap(([id, title]) => (title === this.#titles.get(id) ? [] : id))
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
