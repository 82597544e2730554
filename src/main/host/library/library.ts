/**
 * Everything that can be known from the agents' stored sessions without an adapter.
 * The app reaches it in a worker thread and the command line calls it directly, through this one interface.
 * Failures are thrown as `Failure`s.
 */
import type { Cursor, HistoryItem, Page } from '../../../shared/items'
import type { Language } from '../../../shared/locales'
import type { Presence } from '../../../shared/presence'
import type { SearchProgress, SearchQuery } from '../../../shared/search'
import type { ListPatch, SessionRef, SessionSetup, SessionSummary } from '../../../shared/session'
import type { AgentEnvironments } from '../agents/environment'
import type { Holder } from '../agents/source'
import type { Environment } from '../environment'
import type { Unsubscribe } from '../rpc'

export type { Unsubscribe }

/** `end` is how far the log has been read. */
export type FollowListener = (change: HistoryItem[] | 'stale', end: Cursor) => void

export type Scope = Pick<SearchQuery, 'agent' | 'cwd'>

export interface Listing extends Pick<ListPatch, 'upserts' | 'hints'> {
  presences: Presence[]
}

export interface Library {
  /** Opens the sources again, once the login shell's environment is known and when Settings change. */
  setEnvironment(inherited: Environment, byAgent?: AgentEnvironments): Promise<void>
  /** The list as patches, newest sessions first, and then every change. Has one listener at a time. */
  watch(listener: (patch: ListPatch) => void): Unsubscribe
  /** The newest sessions once, with every title read. Starts no watcher, and with a limit reads few older ones. */
  list(scope: Scope, limit?: number): Promise<Listing>
  /** What every live session is doing, whenever that changes while the list is watched. Has one listener at a time. */
  watchPresences(listener: (presences: Presence[]) => void): Unsubscribe
  /** The same, looked up at this moment. */
  presences(): Promise<Presence[]>
  refresh(): Promise<void>
  /** Reads these sessions' titles before any others. */
  prioritize(refs: SessionRef[]): Promise<void>
  /** Does not wait for the list. Undefined when no source has that id. */
  find(sessionId: string, agent?: string): Promise<SessionSummary | undefined>
  page(ref: SessionRef, before?: Cursor): Promise<Page>
  /** The end of the log as it is now. Undefined for a session that has no log. */
  end(ref: SessionRef): Promise<Cursor | undefined>
  /** What was written after `from`, up to now. */
  after(ref: SessionRef, from: Cursor): Promise<Pick<Page, 'items' | 'end'> | 'stale'>
  /** What is written after `from`, each row once. Nothing follows `stale`. */
  follow(ref: SessionRef, from: Cursor, listener: FollowListener): Unsubscribe
  setup(ref: SessionRef): Promise<SessionSetup>
  /** Gives a `data:` URL. */
  image(ref: SessionRef, locator: string): Promise<string>
  /** Live processes that have the session open at this moment. */
  holders(ref: SessionRef): Promise<Holder[]>
  /** A search of all sessions is likely to follow. */
  prepareSearch(): Promise<void>
  search(query: SearchQuery, listener: (progress: SearchProgress) => void): Unsubscribe
  /** The whole session as Markdown. */
  markdown(ref: SessionRef, language: Language): Promise<string>
  close(): Promise<void>
}
