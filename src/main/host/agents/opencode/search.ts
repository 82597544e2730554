/** SQLite picks out the messages that may hold a text, and only those are parsed. */
import { type HistoryItem, subagentDepth } from '../../../../shared/items'
import type { Candidates, CandidateSearch } from '../source'
import type { Database, Snapshot } from './database'
import { History } from './history'
import { itemsOf } from './items'
import { type Condition, holdsAll, piecesOf } from './like'
import type { Session } from './sessions'
import { headOf, isAfter } from './tables'

/** The one prompt whose words are in no part. */
const compactCommand = 'compact'

const sql = {
  hits: 'SELECT message_id AS id, rowid AS at FROM part WHERE session_id = ? AND',
  fromStart: `SELECT message_id AS id, rowid AS at, session_id AS owner FROM part NOT INDEXED
    WHERE rowid >= (SELECT min(rowid) FROM part WHERE session_id = ?) AND`,
  children: 'SELECT id FROM session WHERE parent_id = ?',
  isFork: `SELECT 1 FROM session JOIN message ON session_id = session.id
    WHERE session.id = ? AND message.time_created < session.time_created`,
  called: `SELECT data ->> '$.state.metadata.sessionId' AS id FROM part
    WHERE session_id = ? AND data LIKE '%"tool":"task"%' AND json_valid(data)`,
}

/** A part that may hold the text. */
interface Hit {
  /** Its message's. */
  id: string
  at: number
}

export function candidateSearch(database: Database): CandidateSearch<Session> {
  return {
    isOnThread: true,
    async start(sessions, { text, toolOutput }) {
      const lead = holdsAll([text], toolOutput)
      const isTooLoose = compactCommand.includes(piecesOf(text).join(''))

      function among(hits: Hits, sessionId: string, further?: Condition): Candidates {
        let count = Infinity
        return {
          get count() {
            return count
          },
          holding: (texts) => among(hits, sessionId, holdsAll(texts, toolOutput)),
          last: async (wanted) =>
            database.read((snapshot) => {
              const ids = new Set<string>()
              for (const hit of hits(snapshot)) {
                if ((!further || meets(snapshot, hit, further)) && ids.add(hit.id).size === wanted) break
              }
              count = ids.size < wanted ? ids.size : Infinity
              return itemsAt(snapshot, sessionId, [...ids].reverse())
            }),
        }
      }

      function candidatesIn(snapshot: Snapshot, sessionId: string): Candidates | undefined {
        if (isInSubagent(snapshot, sessionId, lead, 0)) return undefined
        const first = firstHit(snapshot, sessionId, lead)
        return first ? among(hitsBackTo(first, sessionId, lead), sessionId) : { count: 0, last: async () => [] }
      }

      // They come a few at a time, so one transaction serves them all.
      const all = (snapshot: Snapshot) => sessions.map(({ sessionId: id }) => [id, candidatesIn(snapshot, id)] as const)
      const found = new Map(isTooLoose ? [] : database.read(all))
      return { next: async ({ sessionId }) => found.get(sessionId) }
    },
  }
}

/**
 * It looks from the session's start, which is the way that a disk reads ahead. Up to another session's first part it reads
 * straight through the table, which takes a tenth less time than finding each part by the index.
 */
function firstHit(snapshot: Snapshot, sessionId: string, { sql: test, values }: Condition): Hit | undefined {
  const straight = `${sql.fromStart} (session_id IS NOT ? OR ${test}) ORDER BY rowid LIMIT 1`
  const stop = snapshot.get<Hit & { owner: string }>(straight, sessionId, sessionId, ...values)
  if (!stop || stop.owner === sessionId) return stop
  return snapshot.get(`${sql.hits} rowid > ? AND ${test} ORDER BY rowid LIMIT 1`, sessionId, stop.at, ...values)
}

/** A session's hits, the latest first. */
type Hits = (snapshot: Snapshot) => Iterable<Hit>

/** The last few mostly settle a session, so each is looked for only when it is asked about, and only once. */
function hitsBackTo(first: Hit, sessionId: string, { sql: test, values }: Condition): Hits {
  const between = `${sql.hits} rowid > ? AND rowid < ? AND ${test} ORDER BY rowid DESC LIMIT 1`
  const found: Hit[] = []
  return function* (snapshot) {
    yield* found
    while (found.at(-1) !== first) {
      const before = found.at(-1)?.at ?? Number.MAX_SAFE_INTEGER
      const hit = snapshot.get<Hit>(between, sessionId, first.at, before, ...values) ?? first
      found.push(hit)
      yield hit
    }
  }
}

function meets(snapshot: Snapshot, { at }: Hit, { sql: test, values }: Condition): boolean {
  return snapshot.get(`SELECT 1 FROM part WHERE rowid = ? AND ${test}`, at, ...values) !== undefined
}

/** A fork's calls name the subagents of the session that it copied. */
function isInSubagent(snapshot: Snapshot, sessionId: string, lead: Condition, depth: number): boolean {
  if (depth === subagentDepth) return false
  const children = snapshot.all<{ id: string | null }>(
    snapshot.get(sql.isFork, sessionId) ? sql.called : sql.children,
    sessionId,
  )
  return children.some(({ id }) => id && (firstHit(snapshot, id, lead) || isInSubagent(snapshot, id, lead, depth + 1)))
}

function itemsAt(snapshot: Snapshot, sessionId: string, ids: string[]): HistoryItem[] {
  const history = new History(snapshot, sessionId)
  return ids.flatMap((id) => {
    const head = headOf(snapshot, id)
    return head && !isAfter(head.key, history.ending.limit) ? itemsOf(history.message(head)) : []
  })
}
