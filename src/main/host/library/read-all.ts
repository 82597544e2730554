/** Reads a whole session. Other work on the thread gets its turn between pages. */
import { setImmediate as breathe } from 'node:timers/promises'
import { foldRows } from '../../../shared/fold'
import { type Cursor, type HistoryItem, type Page, subagentDepth } from '../../../shared/items'
import type { Row } from '../../../shared/rows'
import type { LogFile, SessionStore } from '../agents/store'

export interface Reading {
  /** Trims each page before it is kept. */
  keep?(items: HistoryItem[]): HistoryItem[]
  signal?: AbortSignal
}

export async function readItems(
  page: (before?: Cursor) => Promise<Page>,
  { keep = (items) => items, signal }: Reading = {},
): Promise<HistoryItem[]> {
  const pages: HistoryItem[][] = []
  let cursor: Cursor | undefined
  do {
    signal?.throwIfAborted()
    const { items, before } = await page(cursor)
    pages.push(keep(items))
    cursor = before
    await breathe()
  } while (cursor !== undefined)
  return pages.reverse().flat()
}

export interface Conversation {
  /** Each subagent's rows follow its call, and name it as their `parent`. */
  rows: Row[]
  /** The subagents' logs. */
  children: LogFile[]
}

export async function readConversation(store: SessionStore, root: LogFile, reading?: Reading): Promise<Conversation> {
  const conversation: Conversation = { rows: [], children: [] }
  const seen = new Set([root.sessionId])

  async function add(file: LogFile, parent: string | undefined, depth: number): Promise<void> {
    const rows = foldRows(await readItems((before) => store.page(file, before), reading))
    const inlined = new Set(rows.map((row) => row.parent))
    for (const row of rows) {
      conversation.rows.push(parent === undefined ? row : { ...row, parent: row.parent ?? parent })
      const id = row.type === 'tool_call' ? row.childSessionId : undefined
      if (id === undefined || seen.has(id) || inlined.has(row.id) || depth >= subagentDepth) continue
      seen.add(id)
      const child = await store.locate(id)
      if (!child) continue
      conversation.children.push(child)
      // A subagent's damaged log hides nothing of its parent.
      await add(child, row.id, depth + 1).catch(() => reading?.signal?.throwIfAborted())
    }
  }

  await add(root, undefined, 0)
  return conversation
}
