/**
 * An agent's stored sessions, whatever they are stored in. A source takes no lock, changes nothing and starts no agent.
 * Each thread opens its own, and one that only searches lists, locates and pages without summarizing.
 * Sources run off the main thread and in the command line, so they import nothing of ACP or Electron.
 */
import type { Cursor, HistoryItem, Page, ToolCall } from '../../../shared/items'
import type { Program, Status } from '../../../shared/presence'
import type { Problem } from '../../../shared/problem'
import type { SessionSetup, SessionSummary } from '../../../shared/session'

/** A source is handed back only the sessions that it gave, so it may keep more in them. */
export interface SessionSource<Session extends StoredSession = StoredSession> {
  /** Opaque. Equal for two sources of an agent that read the same sessions. */
  readonly identity: string
  /** Where it looks, to tell a person. */
  readonly places?: readonly string[]
  /** Every top-level session, without reading any. The problems say why some may be missing. */
  list(): Promise<{ sessions: Session[]; problems: Problem[] }>
  /** One session as it is now, a subagent's too. The id is untrusted. What it was `earlier` may save a search. */
  locate(sessionId: string, earlier?: Session): Promise<Session | undefined>
  /** Reads a bounded part. Undefined for a session that is not listed, such as one with no prompt. */
  summarize(session: Session): Promise<StoredSummary | undefined>
  /** The page that ends at `before`, or at the last whole row. It holds about `budget` characters, or else one row. */
  page(session: Session, before?: Cursor, budget?: number): Promise<Page>
  /** Whole rows written after `from`. `stale` when the session was cut, replaced or branched since. */
  after(session: Session, from: Cursor): Promise<Appended | 'stale'>
  /**
   * Tells what may have changed, and resolves once it has begun to. It misses nothing, so it polls where it has no
   * events. The listener resolves once it has looked, which lets a poll pace itself.
   */
  watch(listener: (change: Change) => Promise<void>, signal: AbortSignal): Promise<void>
  /** Gives the session anew soon after each change since `session`, and undefined once it is gone. */
  watchSession(session: Session, listener: (now: Session | undefined) => void, signal: AbortSignal): void

  /** Without it, search reads every session in full. Sources may share one, which then gets all their sessions at once. */
  readonly search?: CandidateSearch<Session>
  /**
   * A source that lists only the sessions whose rows or title may hold the text. It spares a single search the summaries
   * of all the others.
   */
  narrowed?(sought: SoughtText, signal: AbortSignal): SessionSource<Session>
  /** Where the true title costs a pass over the whole session: completes what `summarize` gave. */
  refine?(session: Session): Promise<StoredSummary | undefined>
  /** Where its sessions are more than plain data: makes one of a copy, which has come from the same source on another thread. */
  adopt?(copy: Session): Session
  setup?(session: Session): Promise<SessionSetup>
  /** The bytes behind an image's `locator`, which is untrusted. */
  image?(session: Session, locator: string): Promise<{ mimeType: string; data: Uint8Array }>
  /** Sessions that a live process has open, Rejoin's own adapters included. */
  holders?(): Promise<Holder[]>
  /** Adds to them what takes longer to find out, and is needed only to show what they are doing. */
  observe?(holders: Holder[]): Promise<Holder[]>
}

/** What is known of a session without reading it. */
export interface StoredSession {
  readonly sessionId: string
  /** Opaque. It changes with anything that the source can tell of the session. */
  readonly revision: string
  /** When it was last written, in epoch milliseconds. None of its turns is later. */
  readonly modifiedAt: number
  /** Reading all of it takes long enough to notice. */
  readonly isLarge?: boolean
}

export interface StoredSummary extends Pick<SessionSummary, 'cwd' | 'title' | 'branch' | 'archived' | 'hint'> {
  /** The time of the last turn, in epoch milliseconds. It counts in place of `modifiedAt`, unless it is later. */
  updatedAt?: number
}

export interface Appended {
  items: HistoryItem[]
  end: Cursor
  /** The call stopped at its budget, before the end of the session. */
  more: boolean
}

/** One session, which sessions there are, or who has them open. */
export type Change = { sessionId: string } | 'list' | 'holders'

export interface Holder {
  sessionId: string
  /** Absent where the system does not tell. */
  pid?: number
  /** Where the program or its store tells. Otherwise the session's last rows do. */
  status?: Exclude<Status, 'failed'>
  since?: number
  /** What it waits for, where the session's rows may not show that. */
  call?: ToolCall
  /** Otherwise one with a tty is a terminal program, and any other an app. */
  kind?: Program['kind']
  /** `pid` is only the likeliest of several. */
  isGuess?: boolean
  /** The status can change at this time with nothing written. */
  reviewAt?: number
}

/** Narrows a search to the rows that may match. It may choose too many, and never too few. */
export interface CandidateSearch<Session extends StoredSession = StoredSession> {
  /** It keeps the calling thread busy, and needs no session listed or summarized. So other threads take some of the sessions. */
  readonly isOnThread?: boolean
  /** Does ahead what would otherwise hold up the first search. */
  prepare?(): void
  start(sessions: readonly Session[], sought: SoughtText, signal: AbortSignal): Promise<CandidateRun<Session>>
}

/** One word or phrase. */
export interface SoughtText {
  text: string
  toolOutput: boolean
}

export interface CandidateRun<Session extends StoredSession = StoredSession> {
  /** Called once for each session, in the order given. Undefined when the session has to be read in full. */
  next(session: Session): Promise<Candidates | undefined>
}

/** The places in one session where a match can be. */
export interface Candidates {
  /** At most this many. It may fall as `last` rules places out. */
  readonly count: number
  /** The title can only match if there is such a place. */
  includeTitle?: boolean
  /** The items at the last few places. Undefined when the session has to be read in full after all. */
  last(count: number): Promise<HistoryItem[] | undefined>
  /** Those of the places that may also hold all of these texts, where that costs less to tell than their items do. */
  holding?(texts: readonly string[]): Candidates
}
