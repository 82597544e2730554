/** SQLite picks out the messages that may hold a text, and only those are parsed. */
import { unmarkedRuns } from '../../../../shared/text-pattern'
import { subagentDepth } from '../../../../shared/items'
import type { Candidates, CandidateSearch } from '../source'
import type { Database, Snapshot } from './database'
import { History } from './history'
import { itemsOf } from './items'
import type { Session } from './sessions'
import { headOf, isAfter } from './tables'

/** The prompts that Rejoin words itself, whose text is not in their parts. */
const ownWords = /compact|^[/!]*$/i

/** A call's name comes early in its part. */
const hits = `SELECT message_id AS id, data LIKE ?2 AS isHit,
    iif(data LIKE '%"tool":"task"%' AND json_valid(data), data ->> '$.state.metadata.sessionId', NULL) AS child
  FROM part WHERE session_id = ?1 AND (data LIKE ?2 OR substr(data, 1, 200) LIKE '%"tool":"task"%')`

export function candidateSearch(database: Database): CandidateSearch<Session> {
  return {
    async start(_, { text }) {
      const word = storedWord(text)
      return {
        missed: () => 0,
        next: async ({ sessionId }) => (ownWords.test(word) ? undefined : candidatesIn(database, sessionId, word)),
      }
    },
  }
}

/** The longest piece of a text that no Markdown can lie in, that JSON spells as it is, and that LIKE takes in any case. */
function storedWord(text: string): string {
  const words = unmarkedRuns(text).flatMap((run) => run.match(/(?:[a-z\d]|(?!\p{Cased})[\p{L}\p{So}])+/giu) ?? [])
  return words.reduce((a, b) => (b.length > a.length ? b : a), '')
}

function candidatesIn(database: Database, sessionId: string, word: string): Candidates | undefined {
  const ids = database.read((snapshot) => {
    const { own, isBelow } = hitsIn(snapshot, sessionId, `%${word}%`, 0)
    return isBelow ? undefined : own
  })
  return (
    ids && {
      count: ids.length,
      last: async (count) =>
        database.read((snapshot) => {
          const history = new History(snapshot, sessionId)
          const heads = ids.slice(-count).flatMap((id) => headOf(snapshot, id) ?? [])
          const shown = heads.filter(({ key }) => !isAfter(key, history.ending.limit))
          return shown.flatMap((head) => itemsOf(history.message(head)))
        }),
    }
  )
}

/** The session's own messages that have the word, in order, and whether a subagent's has. */
function hitsIn(snapshot: Snapshot, sessionId: string, pattern: string, depth: number) {
  const rows = snapshot.all<{ id: string; isHit: number; child: string | null }>(hits, sessionId, pattern)
  const own = [...new Set(rows.filter(({ isHit }) => isHit).map(({ id }) => id))]
  const isBelow: boolean = rows.some(({ child }) => {
    const found = child && depth < subagentDepth ? hitsIn(snapshot, child, pattern, depth + 1) : undefined
    return found !== undefined && (found.own.length > 0 || found.isBelow)
  })
  return { own, isBelow }
}
