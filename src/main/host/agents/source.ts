import type { Cursor, HistoryItem } from '../../../shared/items'
import type { SessionSummary } from '../../../shared/session'

export interface StoredSummary extends Pick<SessionSummary, 'cwd' | 'title' | 'archived' | 'hint'> {
  /** The time of the last turn, in epoch milliseconds. It counts in place of `modifiedAt`, unless it is later. */
  updatedAt?: number
}

export interface Appended {
  items: HistoryItem[]
  end: Cursor
  /** The call stopped at its budget, before the end of the session. */
  more: boolean
}

export interface Holder {
  sessionId: string
  /** Absent where the system does not tell. */
  pid?: number
}
