import type { Problem } from './problem'
import type { Row, RowId } from './rows'
import type { SessionRef, SessionSummary } from './session'

export const longestQuery = 1000

export const speakers = ['user', 'agent'] as const

export interface SearchQuery {
  /** Words and quoted phrases, all of which a session has to hold. With `edited` it may be empty. */
  text: string
  /** The whole text is one phrase, quotes included. */
  phrase?: boolean
  agent?: string
  /** Otherwise all are searched. */
  machine?: string
  /** This folder and those below it. */
  cwd?: string
  toolOutput?: boolean
  /** Of a session's last turn, in epoch milliseconds. `until` is the first moment that does not count. */
  since?: number
  until?: number
  /** Only what the user typed, or only what the agent said and did. A title is neither. */
  from?: (typeof speakers)[number]
  /** Only sessions that edited the file, which has gone by each of these absolute paths. */
  edited?: string[]
  /** The search may end once it has given the first so many results: the best, or with `newestFirst` the newest. */
  limit?: number
  newestFirst?: boolean
  /** Searches this session alone, for the text as one phrase, and gives every matching row. */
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

/** Best first: the title has all the words, they stand as they were typed, close together on a line, or anywhere. */
export const ranks = ['title', 'phrase', 'close', 'apart'] as const

export interface SearchResult extends SessionSummary {
  rank: (typeof ranks)[number]
  /** The title, and then the last few rows that have the words together, in transcript order, or else a row for each word. */
  matches: SearchMatch[]
}

export function bestFirst(a: SearchResult, b: SearchResult): number {
  return ranks.indexOf(a.rank) - ranks.indexOf(b.rank) || b.updatedAt - a.updatedAt
}

export function isInPeriod({ since = -Infinity, until = Infinity }: SearchQuery, time: number): boolean {
  return time >= since && time < until
}

export interface SearchProgress {
  /** Further results. They come roughly in order, and `bestFirst` puts them in it. */
  results: SearchResult[]
  searched: number
  total: number
  done: boolean
  /** Why the results are incomplete. Comes with `done`. */
  problem?: Problem
  /** Other machines whose results may still follow, also after `done`, and those that could not be asked. */
  unanswered?: string[]
  unsearched?: string[]
}
