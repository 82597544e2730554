/** Reads a whole session. Other work on the thread gets its turn between pages. */
import { setImmediate as breathe } from 'node:timers/promises'
import { foldRows } from '../../../shared/fold'
import { type Cursor, type HistoryItem, type Page, subagentDepth } from '../../../shared/items'
import type { Row } from '../../../shared/rows'
import type { SessionSource, StoredSession } from '../agents/source'

/** Each page has a cost of its own, and one of this size still takes only about 10 ms. */
const pageCharacters = 768 * 1024

/** One session, with what can read it. */
export interface Target {
  agent: string
  source: SessionSource
  session: StoredSession
}

export interface Reading {
  /** Trims each page before it is kept. */
  keep?(items: HistoryItem[]): HistoryItem[]
  /** The page at the session's end, if that has been read already. */
  lastPage?: Page
  signal?: AbortSignal
}

export async function readItems(
  page: (before?: Cursor) => Promise<Page>,
  { keep = (items) => items, lastPage, signal }: Reading = {},
): Promise<HistoryItem[]> {
  const pages: HistoryItem[][] = []
  let cursor: Cursor | undefined
  do {
    signal?.throwIfAborted()
    const { items, before } = (cursor === undefined && lastPage) || (await page(cursor))
    pages.push(keep(items))
    cursor = before
    await breathe()
  } while (cursor !== undefined)
  return pages.reverse().flat()
}

export interface Conversation {
  /** Each subagent's rows follow its call, and name it as their `parent`. */
  rows: Row[]
  /** The subagents' sessions. */
  children: StoredSession[]
}

export async function readConversation(
  source: SessionSource,
  root: StoredSession,
  reading?: Reading,
): Promise<Conversation> {
  const conversation: Conversation = { rows: [], children: [] }
  const seen = new Set([root.sessionId])

  async function add(session: StoredSession, parent: string | undefined, depth: number): Promise<void> {
    const own = session === root ? reading : { ...reading, lastPage: undefined }
    const rows = foldRows(await readItems((before) => source.page(session, before, pageCharacters), own))
    const inlined = new Set(rows.map((row) => row.parent))
    for (const row of rows) {
      conversation.rows.push(parent === undefined ? row : { ...row, parent: row.parent ?? parent })
      const id = row.type === 'tool_call' ? row.childSessionId : undefined
      if (id === undefined || seen.has(id) || inlined.has(row.id) || depth >= subagentDepth) continue
      seen.add(id)
      const child = await source.locate(id)
      if (!child) continue
      conversation.children.push(child)
      // A subagent's damaged log hides nothing of its parent.
      await add(child, row.id, depth + 1).catch(() => reading?.signal?.throwIfAborted())
    }
  }

  await add(root, undefined, 0)
  return conversation
}
