/**
 * The rows that dsh adds to an attached session's log, each once.
 * The log may appear late, shrink, be replaced or gain a generation: reading then starts again, and passes over the
 * rows whose numbers it has given out.
 */
import type { Cursor } from '../../../../shared/items'
import type { LogFile } from '../store'
import { isOfOlderLog, type MappedRow, rowsAfter, seqBefore } from './history'
import { findLog } from './layout'

export class Tail {
  readonly #root: string
  readonly #sessionId: string
  #file?: LogFile
  #cursor?: Cursor
  #lastSeq?: number

  /** What lies before `position` is on screen already, unless it is in a generation that Rejoin does not show. */
  constructor(root: string, sessionId: string, position?: Cursor) {
    this.#root = root
    this.#sessionId = sessionId
    this.#cursor = position === undefined || isOfOlderLog(position) ? undefined : position
  }

  read(): MappedRow[] {
    const fresh: MappedRow[] = []
    try {
      const file = findLog(this.#root, this.#sessionId, this.#file?.path)
      if (!file) return fresh
      this.#file = file
      this.#lastSeq ??= this.#cursor === undefined ? -1 : seqBefore(file, this.#cursor)
      for (let more = true; more;) {
        const result = rowsAfter(file, this.#cursor)
        this.#cursor = result === 'stale' ? undefined : result.end
        if (result === 'stale') continue
        for (const row of result.rows) {
          if (row.seq !== undefined && row.seq <= this.#lastSeq) continue
          this.#lastSeq = row.seq ?? this.#lastSeq
          fresh.push(row)
        }
        more = result.more
      }
    } catch {
      // The log is being replaced, or cannot be read. The wire carries the session until a later read succeeds.
    }
    return fresh
  }
}
