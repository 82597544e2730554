/** Reads a log backwards, a page at a time. */
import { emptyTranscript, findRow, fold, join, type Transcript } from '../../shared/fold'
import type { Cursor, Page } from '../../shared/items'
import type { RowId } from '../../shared/rows'
import { refOf, type SessionRef } from '../../shared/session'
import { call } from '../app/ipc'

/** Asked of what is loaded, and then of each older page. */
export type Enough = (stretch: Transcript) => boolean

export interface Stretch {
  transcript: Transcript
  /** Where the next older page ends. Absent at the start of the session. */
  before?: Cursor
}

/** Without `from`, it starts at the log's end. */
export async function readBack(
  session: SessionRef,
  from: Cursor | undefined,
  enough: Enough,
): Promise<Stretch & { end: Cursor }> {
  const pages: Transcript[] = []
  let before = from
  let end: Cursor | undefined
  for (;;) {
    const page: Page = await call('session.page', { ...refOf(session), before })
    const folded = fold(emptyTranscript, page.items)
    pages.unshift(folded)
    before = page.before
    end ??= page.end
    if (before === undefined || enough(folded)) return { transcript: join(...pages), before, end }
  }
}

/** A page may have only the result of a call, which is not yet the row. */
export function holds(stretch: Transcript, id: RowId): boolean {
  const row = findRow(stretch, id)
  return row?.type === 'tool_call' ? (row.name ?? row.title ?? row.command) !== undefined : row !== undefined
}

/** A row that the log may no longer have, and its time. */
export interface Anchor {
  id: RowId
  at?: number
}

/** The time that a live row was given may be a little later than the one in the log. */
const clockSlackMs = 60_000

/** Whether a stretch goes back as far as a row, or as far as where it would be. */
export function reaches(stretch: Transcript, { id, at = -Infinity }: Anchor): boolean {
  const first = stretch.settled.rows[0] ?? stretch.active.rows[0]
  return holds(stretch, id) || (first?.at ?? Infinity) < at - clockSlackMs
}
