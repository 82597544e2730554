import type { Problem } from './problem'
import type { Row, RowId } from './rows'
import type { SessionRef, SessionSummary } from './session'

export const longestQuery = 1000

export interface SearchQuery {
  text: string
  agent?: string
  /** This folder and those below it. */
  cwd?: string
  toolOutput?: boolean
  /** Searches this session alone, and gives every matching row. */
  session?: SessionRef
}

export interface Snippet {
  before: string
  match: string
  after: string
}

export interface SearchMatch extends Snippet {
  /** Absent for a match in the title. */
  rowId?: RowId
  source: Row['type'] | 'title'
  /** The subagent calls that the row is nested under, outermost first. */
  under?: RowId[]
}

export interface SearchResult extends SessionSummary {
  /** In transcript order. Across sessions, only the title and the last few. */
  matches: SearchMatch[]
}

export interface SearchProgress {
  /** Further results, newest session first. */
  results: SearchResult[]
  searched: number
  total: number
  done: boolean
  /** Why the results are incomplete. Comes with `done`. */
  problem?: Problem
}
