/**
 * Searches the sessions that only their agent can show. What an agent has shown is kept for a while, in memory, so that
 * the next search need not start it again.
 */
import { foldRows } from '../../../shared/fold'
import type { HistoryItem } from '../../../shared/items'
import { type Problem, toProblem } from '../../../shared/problem'
import type { SearchQuery, SearchResult } from '../../../shared/search'
import { type SessionKey, sessionKey, type SessionRef, type SessionSummary } from '../../../shared/session'
import { find, nothingInRows, quotes, resultOf } from '../library/search/matches'
import { type Passage, passagesOf } from '../library/search/passages'
import { Query } from '../library/search/query'

const budgetCharacters = 16 * 1024 * 1024
/** An agent's list does not always tell that a session has grown, and a failure may pass. */
const keptMs = { text: 10 * 60 * 1000, failure: 60 * 1000 }

interface Agents {
  /** The items of a session that is open, which are ahead of anything kept. */
  shown(ref: SessionRef): HistoryItem[] | undefined
  read(ref: SessionRef): Promise<HistoryItem[]>
}

type Read = { plain: Passage[]; withOutput: Passage[] } | { problem: Problem }

interface Kept {
  updatedAt: number
  reading: Promise<Read>
  characters: number
  timer?: NodeJS.Timeout
}

export class LoglessSearch {
  readonly #agents: Agents
  readonly #kept = new Map<SessionKey, Kept>()
  #characters = 0

  constructor(agents: Agents) {
    this.#agents = agents
  }

  /** Gives why the results are incomplete, if they are. */
  async run(
    sessions: readonly SessionSummary[],
    asked: SearchQuery,
    found: (result: SearchResult) => void,
    signal: AbortSignal,
  ): Promise<Problem | undefined> {
    const query = new Query(asked)
    const wanted = asked.session ? Infinity : quotes.each
    const problems: Problem[] = []
    for (const session of query.isEmpty ? [] : sessions.toSorted((a, b) => b.updatedAt - a.updatedAt)) {
      if (signal.aborted) return undefined
      const read = await this.#passagesOf(session, query.toolOutput)
      if (!Array.isArray(read)) problems.push(read)
      const unread = query.fileName ? undefined : nothingInRows
      const findings = Array.isArray(read) ? find(() => read, query, wanted, session.cwd) : unread
      const result = resultOf(findings, session.title, query, wanted)
      if (result) found({ ...session, ...result })
    }
    const failures = problems.filter((problem) => !isUnshown(problem))
    if (failures[0])
      return { key: 'library.unsearched', values: { count: failures.length }, detail: failures[0].detail }
    return problems.length > 0 ? { key: 'search.titlesOnly', values: { count: problems.length } } : undefined
  }

  async #passagesOf(session: SessionSummary, toolOutput: boolean): Promise<Passage[] | Problem> {
    const items = this.#agents.shown(session)
    const key = sessionKey(session)
    if (items || this.#kept.get(key)?.updatedAt !== session.updatedAt) this.#forget(key)
    if (items) return passagesOf(foldRows(items), toolOutput)
    const read = await (this.#kept.get(key) ?? this.#read(session)).reading
    return 'problem' in read ? read.problem : toolOutput ? read.withOutput : read.plain
  }

  #read(session: SessionSummary): Kept {
    const key = sessionKey(session)
    const reading = this.#agents.read(session).then(
      (items): Read => {
        const rows = foldRows(items)
        return { plain: passagesOf(rows, false), withOutput: passagesOf(rows, true) }
      },
      (error: unknown) => ({ problem: toProblem(error) }),
    )
    const kept: Kept = { updatedAt: session.updatedAt, reading, characters: 0 }
    this.#kept.set(key, kept)
    void reading.then((read) => {
      if (this.#kept.get(key) !== kept) return
      // Asking again costs nothing, and the agent may have shown the session by then.
      if ('problem' in read && isUnshown(read.problem)) return this.#forget(key)
      const texts = 'problem' in read ? [] : read.withOutput.flatMap((passage) => passage.texts)
      kept.characters = texts.reduce((sum, { length }) => sum + length, 0)
      kept.timer = setTimeout(() => this.#forget(key), 'problem' in read ? keptMs.failure : keptMs.text).unref()
      this.#characters += kept.characters
      // The newest sessions are read first, and so are those that stay.
      if (this.#characters > budgetCharacters) this.#forget(key)
    })
    return kept
  }

  #forget(key: SessionKey): void {
    const kept = this.#kept.get(key)
    clearTimeout(kept?.timer)
    this.#characters -= kept?.characters ?? 0
    this.#kept.delete(key)
  }
}

/** Its agent shows a session only by connecting to it. */
function isUnshown({ key }: Problem): boolean {
  return key === 'chat.cannotRead'
}
