/**
 * What an agent with a file for each session has to tell. `logSource` makes a `SessionSource` of it, and adds the
 * watching and the search over raw text. A store takes no lock, changes no file and starts no agent.
 */
import type { Cursor, HistoryItem, Page } from '../../../../shared/items'
import type { Problem } from '../../../../shared/problem'
import type { SessionSetup } from '../../../../shared/session'
import type { Appended, Holder, StoredSummary } from '../source'

export type LogStore = LogLayout & LogReader & RawText

/** What is known of a session without opening its log. */
export interface LogFile {
  sessionId: string
  path: string
  size: number
  /** Epoch milliseconds. */
  modifiedAt: number
}

/** Where the logs are. */
export interface LogLayout {
  /** Folders whose changes can change any answer. They may not exist yet. */
  readonly roots: readonly string[]
  /**
   * Every top-level session's log, from names and file times alone. The problems are folders that could not be read,
   * and files that look like sessions in a format that this store does not know.
   */
  scan(): Promise<{ files: LogFile[]; problems: Problem[] }>
  /** What a changed path under `roots` affects. `unknown` calls for a new scan. */
  affects(path: string): { sessionId: string } | 'titles' | 'holders' | 'unknown' | undefined
  /** After `titles`: the sessions whose title has changed since they were last summarized. */
  retitled?(): string[]
  /** Finds one session, a subagent's too, without a scan. The id is untrusted. */
  locate(sessionId: string, knownPath?: string): Promise<LogFile | undefined>
  holders(): Promise<Holder[]>
  observe?(holders: Holder[]): Promise<Holder[]>
}

/** What one log says. Each method is the source's of that name. */
export interface LogReader {
  summarize(file: LogFile): Promise<StoredSummary | undefined>
  refine?(file: LogFile): Promise<StoredSummary | undefined>
  page(file: LogFile, before?: Cursor, bytes?: number): Promise<Page>
  after(file: LogFile, from: Cursor): Promise<Appended | 'stale'>
  setup(file: LogFile): Promise<SessionSetup>
  image(file: LogFile, locator: string): Promise<{ mimeType: string; data: Uint8Array }>
}

/** How search finds candidates in a log's raw text. */
export interface RawText {
  /** The items of the rows that hold these byte offsets. Undefined when this log has to be paged through instead. */
  itemsAt(file: LogFile, offsets: readonly number[]): Promise<HistoryItem[] | undefined>
  /**
   * The other plain files that hold this session's visible text: its subagents' logs, or the one that it was forked
   * from. Undefined when the text cannot be found in raw bytes at all. Complete once every log has been summarized.
   */
  relatedLogs?(file: LogFile): string[] | undefined
  /** Raw text that marks the rows whose visible text is pieced together, and so is no substring of their JSON. */
  readonly assembledRows?: readonly string[]
  /** Raw text after which a row goes on with the text of an earlier one. Its items then have both. */
  readonly blockStarts?: readonly string[]
  /**
   * For packed logs, in place of `relatedLogs`: the offsets at which the raw text matches, that of the title included.
   * Undefined when some of the session's text is elsewhere.
   */
  offsetsMatching?(file: LogFile, pattern: RegExp): Promise<number[] | undefined>
  /** For packed logs: the raw text at each of those offsets, read as it is taken. */
  textsAt?(file: LogFile, offsets: readonly number[]): Iterable<string>
  /**
   * Only for a store whose `relatedLogs` needs no summaries, and whose titles are all in its logs' raw text: a glob
   * for the name of every log below its roots.
   */
  readonly logNames?: string
  /** With `logNames`: whether this log may hold the title of another in its folder. */
  mayTitleOthers?(file: LogFile): boolean
}
