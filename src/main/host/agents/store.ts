/**
 * How one agent's own session files are read. A store takes no lock, changes no file and starts no agent.
 * Stores run off the main thread and in the command line, so they import nothing of ACP or Electron.
 */
import type { Cursor, HistoryItem, Page } from '../../../shared/items'
import type { Problem } from '../../../shared/problem'
import type { SessionSetup, SessionSummary } from '../../../shared/session'

/** What is known of a session without opening its log. */
export interface LogFile {
  sessionId: string
  path: string
  size: number
  /** Epoch milliseconds. */
  modifiedAt: number
}

export interface Scan {
  files: LogFile[]
  /** Folders that could not be read, and files that look like sessions in a format that this store does not know. */
  problems: Problem[]
}

export type LogSummary = Pick<SessionSummary, 'cwd' | 'title' | 'archived' | 'hint'>

export interface Appended {
  items: HistoryItem[]
  end: Cursor
  /** The call stopped at its byte budget, before the end of the log. */
  more: boolean
}

export interface Holder {
  sessionId: string
  /** Absent where the system does not tell. */
  pid?: number
}

export interface SessionStore {
  readonly agent: string
  /** Folders whose changes can change the answers below. They may not exist yet. */
  readonly roots: readonly string[]
  /** Every top-level session's log, from names and file times alone. */
  scan(): Promise<Scan>
  /** What a changed path under `roots` affects. `unknown` calls for a new scan. */
  affects(path: string): { sessionId: string } | 'titles' | 'holders' | 'unknown' | undefined
  /** After `titles`: the sessions whose title has changed since they were last summarized. */
  retitled?(): string[]
  /** Finds one session, a subagent's too, without a scan. The id is untrusted. */
  locate(sessionId: string, knownPath?: string): Promise<LogFile | undefined>
  /** Reads a bounded part of the log. Undefined for a session that is not listed, such as one with no prompt. */
  summarize(file: LogFile): Promise<LogSummary | undefined>
  /** For stores whose true title costs a pass over the whole log: completes what `summarize` gave. */
  refine?(file: LogFile): Promise<LogSummary | undefined>
  /** The page that ends at `before`, or at the last whole row. Bounded by `bytes`, but never less than one row. */
  page(file: LogFile, before?: Cursor, bytes?: number): Promise<Page>
  /** Whole rows written after `from`. `stale` when the log was cut, replaced or branched since. */
  after(file: LogFile, from: Cursor): Promise<Appended | 'stale'>
  /**
   * For search, which finds candidates in a log's raw text: the items of the rows that hold these byte offsets.
   * Undefined when this log has to be paged through instead.
   */
  itemsAt?(file: LogFile, offsets: readonly number[]): Promise<HistoryItem[] | undefined>
  /**
   * The other plain files that hold this session's visible text: its subagents' logs, or the one that it was forked
   * from. Undefined when the text cannot be found in raw bytes at all. Complete once every log has been summarized.
   */
  relatedLogs?(file: LogFile): string[] | undefined
  /** Raw text that marks the rows whose visible text is pieced together, and so is no substring of their JSON. */
  readonly assembledRows?: readonly string[]
  /**
   * For packed logs, in place of `relatedLogs`: the offsets at which the raw text matches, that of the title included.
   * Undefined when some of the session's text is elsewhere.
   */
  offsetsMatching?(file: LogFile, pattern: RegExp): Promise<number[] | undefined>
  setup(file: LogFile): Promise<SessionSetup>
  /** The bytes behind an image's `locator`, which is untrusted. */
  image(file: LogFile, locator: string): Promise<{ mimeType: string; data: Uint8Array }>
  /** Sessions that a live process has open, Rejoin's own adapters included. */
  holders(): Promise<Holder[]>
}
