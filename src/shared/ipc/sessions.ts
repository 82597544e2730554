/** Listing, reading and searching. None of it connects a session. */
import { z } from 'zod'
import type { HistoryItem, Page } from '../items'
import { longestQuery, type SearchProgress, type SearchQuery, speakers } from '../search'
import type { FolderMove, ListPatch, SessionSummary } from '../session'
import { takes } from './declare'
import { onMachine, sessionRef } from './session-ref'

/** The session in view. Batches of the same `view` with a higher number follow it. */
export interface Snapshot {
  view: number
  batch: number
  summary: SessionSummary
  /** The newest page of the log, up to where the session was connected. */
  page: Pick<Page, 'items' | 'before'>
  /** All that happened since it was connected. */
  live: HistoryItem[]
}

export interface Batch {
  view: number
  batch: number
  items: HistoryItem[]
}

/** What a session would be resumed with. The agent's own default has no words. */
export type SetupWords = Partial<Record<'mode' | 'model' | 'effort', string>>

const searchQuery = z.object({
  text: z.string().max(longestQuery),
  phrase: z.boolean().optional(),
  agent: z.string().optional(),
  machine: z.string().optional(),
  cwd: z.string().optional(),
  toolOutput: z.boolean().optional(),
  since: z.number().optional(),
  until: z.number().optional(),
  from: z.enum(speakers).optional(),
  edited: z.array(z.string().min(1).max(4096)).min(1).max(100).optional(),
  session: sessionRef.optional(),
}) satisfies z.ZodType<SearchQuery>

const folder = z.string().min(1)
export const folderMove = z.object({
  from: folder,
  to: folder,
  repaired: z.boolean().optional(),
  merged: z.boolean().optional(),
}) satisfies z.ZodType<FolderMove>

const storedImage = sessionRef.extend({ locator: z.string().max(4096) })

export const sessionCalls = {
  'sessions.list': takes(z.void()).gives<ListPatch>(),
  /** Reads the stores again, and asks the agents themselves. */
  'sessions.refresh': takes(z.void()).gives(),
  /** The rows on screen, whose titles are read first. */
  'sessions.visible': takes(z.array(sessionRef).max(200)).gives(),
  /**
   * Remembers where a missing folder went, for every session that ran in it. With `was`, that earlier answer is
   * corrected, or taken back if there is no `to`, and the sessions that are connected there are released.
   */
  'folders.move': takes(onMachine.extend({ from: folder, to: folder.optional(), was: folder.optional() })).gives(),
  /** True only when it is certain that no agent has the session. Waits for every agent's list. */
  'session.isGone': takes(sessionRef).gives<boolean>(),
  /** Brings a session into view in place of the last one. */
  'session.open': takes(sessionRef).gives<Snapshot>(),
  'session.leave': takes(z.object({}).optional()).gives(),
  'session.page': takes(sessionRef.extend({ before: z.string().optional() })).gives<Page>(),
  'session.setup': takes(sessionRef).gives<SetupWords>(),
  /** Gives a `data:` URL. */
  'session.image': takes(storedImage).gives<string>(),
  /** The same, unless it is too large to send over a link unasked. */
  'session.smallImage': takes(storedImage).gives<string | undefined>(),
  /** Cancels the last search of the same kind: across sessions, or within one. */
  'search.start': takes(z.object({ id: z.number(), query: searchQuery })).gives(),
  /** For when the user is about to type a search of all sessions. */
  'search.prepare': takes(z.void()).gives(),
  'search.stop': takes(z.object({ id: z.number() })).gives(),
}

export interface SessionEvents {
  'sessions.patch': ListPatch
  'session.batch': Batch
  /** What is on screen no longer matches the log, so the session has to be opened again. */
  'session.stale': { view: number }
  'search.progress': SearchProgress & { id: number }
}
