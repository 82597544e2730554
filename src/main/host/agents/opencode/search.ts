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
  hits: 'SELECT message_id AS id FROM part WHERE session_id = ? AND data LIKE ?',
  children: 'SELECT id FROM session WHERE parent_id = ?',
  isFork: `SELECT 1 FROM session JOIN message ON session_id = session.id
    WHERE session.id = ? AND message.time_created < session.time_created`,
  called: `SELECT data ->> '$.state.metadata.sessionId' AS id FROM part
    WHERE session_id = ? AND data LIKE '%"tool":"task"%' AND json_valid(data)`,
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
  const ids = database.read((snapshot) =>
    isInSubagent(snapshot, sessionId, pattern, 0) ? undefined : hitsIn(snapshot, sessionId, pattern),
  )
  if (!ids) return undefined
  return {
    count: ids.length,
    last: async (count) => database.read((snapshot) => itemsAt(snapshot, sessionId, ids.slice(-count))),
  }
}

function hitsIn(snapshot: Snapshot, sessionId: string, pattern: string): string[] {
  return [...new Set(snapshot.all<{ id: string }>(sql.hits, sessionId, pattern).map(({ id }) => id))]
}

/** A fork's calls name the subagents of the session that it copied. */
function isInSubagent(snapshot: Snapshot, sessionId: string, pattern: string, depth: number): boolean {
  if (depth === subagentDepth) return false
  const children = snapshot.all<{ id: string | null }>(
    snapshot.get(sql.isFork, sessionId) ? sql.called : sql.children,
    sessionId,
  )
  return children.some(
    ({ id }) => id && (hitsIn(snapshot, id, pattern).length > 0 || isInSubagent(snapshot, id, pattern, depth + 1)),
  )
}

function itemsAt(snapshot: Snapshot, sessionId: string, ids: string[]): HistoryItem[] {
  const history = new History(snapshot, sessionId)
  return ids.flatMap((id) => {
    const head = headOf(snapshot, id)
    return head && !isAfter(head.key, history.ending.limit) ? itemsOf(history.message(head)) : []
  })
}
