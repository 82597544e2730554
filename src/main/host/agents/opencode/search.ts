/** SQLite picks out the messages that may hold a text, and only those are parsed. */
import { type HistoryItem, subagentDepth } from '../../../../shared/items'
import { unmarkedRuns } from '../../../../shared/text-pattern'
import type { Candidates, CandidateSearch } from '../source'
import type { Database, Snapshot } from './database'
import { History } from './history'
import { itemsOf } from './items'
import type { Session } from './sessions'
import { headOf, isAfter } from './tables'

/** The one prompt whose words are in no part. */
const compactCommand = 'compact'
/** What JSON spells as it is, and LIKE takes in any case. */
const plainLetters = /(?:[a-z\d]|(?!\p{Cased})[\p{L}\p{So}])+/giu

const sql = {
  anyHit: 'SELECT 1 FROM part WHERE session_id = ? AND data LIKE ? LIMIT 1',
  hitBefore: `SELECT message_id AS id, rowid AS at FROM part
    WHERE session_id = ? AND rowid < ? AND data LIKE ? ORDER BY rowid DESC LIMIT 1`,
  children: 'SELECT id FROM session WHERE parent_id = ?',
  isFork: `SELECT 1 FROM session JOIN message ON session_id = session.id
    WHERE session.id = ? AND message.time_created < session.time_created`,
  called: `SELECT data ->> '$.state.metadata.sessionId' AS id FROM part
    WHERE session_id = ? AND data LIKE '%"tool":"task"%' AND json_valid(data)`,
}

interface Hits {
  /** Of messages, the latest first. */
  ids: string[]
  /** The part before which more may be. */
  before?: number
}

export function candidateSearch(database: Database): CandidateSearch<Session> {
  return {
    isOnThread: true,
    async start(_, { text }) {
      const pieces = piecesOf(text)
      const pattern = `%${pieces.join('%')}%`
      const isTooLoose = compactCommand.includes(pieces.join(''))
      return {
        next: async ({ sessionId }) => (isTooLoose ? undefined : candidatesIn(database, sessionId, pattern)),
      }
    },
  }
}

/** Of the text's longest word, which lies within one part. Markdown's marks can lie between the pieces. */
function piecesOf(text: string): string[] {
  const words = text.split(/\s+/).map((word) => unmarkedRuns(word).flatMap((run) => run.match(plainLetters) ?? []))
  return words.reduce((a, b) => (b.join('').length > a.join('').length ? b : a)).slice(0, 16)
}

function candidatesIn(database: Database, sessionId: string, pattern: string): Candidates | undefined {
  const isHit = database.read((snapshot) =>
    isInSubagent(snapshot, sessionId, pattern, 0) ? undefined : hasHit(snapshot, sessionId, pattern),
  )
  if (isHit === undefined) return undefined
  // The last few mostly settle a session, so the others are looked for only when they are asked about.
  let found: Hits = { ids: [], before: isHit ? Number.MAX_SAFE_INTEGER : undefined }
  return {
    get count() {
      return found.before === undefined ? found.ids.length : Infinity
    },
    last: async (count) =>
      database.read((snapshot) => {
        found = withEarlier(snapshot, sessionId, pattern, found, count)
        return itemsAt(snapshot, sessionId, found.ids.slice(0, count).reverse())
      }),
  }
}

/** It looks from the session's start, which is the way that a disk reads ahead. */
function hasHit(snapshot: Snapshot, sessionId: string, pattern: string): boolean {
  return snapshot.get(sql.anyHit, sessionId, pattern) !== undefined
}

function withEarlier(snapshot: Snapshot, sessionId: string, pattern: string, found: Hits, count: number): Hits {
  const ids = new Set(found.ids)
  let { before } = found
  while (before !== undefined && ids.size < count) {
    const hit: { id: string; at: number } | undefined = snapshot.get(sql.hitBefore, sessionId, before, pattern)
    if (hit) ids.add(hit.id)
    before = hit?.at
  }
  return { ids: [...ids], before }
}

/** A fork's calls name the subagents of the session that it copied. */
function isInSubagent(snapshot: Snapshot, sessionId: string, pattern: string, depth: number): boolean {
  if (depth === subagentDepth) return false
  const children = snapshot.all<{ id: string | null }>(
    snapshot.get(sql.isFork, sessionId) ? sql.called : sql.children,
    sessionId,
  )
  return children.some(
    ({ id }) => id && (hasHit(snapshot, id, pattern) || isInSubagent(snapshot, id, pattern, depth + 1)),
  )
}

function itemsAt(snapshot: Snapshot, sessionId: string, ids: string[]): HistoryItem[] {
  const history = new History(snapshot, sessionId)
  return ids.flatMap((id) => {
    const head = headOf(snapshot, id)
    return head && !isAfter(head.key, history.ending.limit) ? itemsOf(history.message(head)) : []
  })
}
