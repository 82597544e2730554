/**
 * Takes a share of a long search, on a thread of its own. It opens the agents' sources for itself and is told only
 * sessions' ids, so it works for any source. What it cannot do, it leaves to the library's thread.
 */
import type { SearchQuery } from '../../../../shared/search'
import type { SessionSource, StoredSession } from '../../agents/source'
import type { Environment } from '../../environment'
import type { Target } from '../read-all'
import type { StoringAgent } from '../sources'
import { type Extract, extractOf, readVisible } from './extract'
import { Query } from './query'
import { Scan, scanAll, type Scanned, type Subject } from './scan'

export interface Named {
  agent: string
  sessionId: string
  revision: string
}

export interface Helper {
  /** Comes first, for each agent. Rejects unless the source is the one with this identity. */
  open(agent: string, environment: Environment, identity: string): Promise<void>
  /** With the extracts of the sessions that had to be read in full. */
  scan(
    sessions: (Named & Omit<Subject, keyof Target>)[],
    query: SearchQuery,
    wanted: number,
  ): Promise<Scanned & { extracts: (Extract | undefined)[] }>
  extract(sessions: Named[], withProse: boolean): Promise<(Extract | undefined)[]>
}

export function createHelper(agents: readonly StoringAgent[]): Helper {
  const opened = new Map<string, { source: SessionSource; listed: Map<string, StoredSession> }>()
  const { signal } = new AbortController()

  async function targetOf({ agent, sessionId, revision }: Named): Promise<Target> {
    const { source, listed } = opened.get(agent) ?? {}
    const earlier = listed?.get(sessionId)
    const session = earlier?.revision === revision ? earlier : await source?.locate(sessionId, earlier)
    if (!source || !session) throw new Error(`There is no session ${sessionId}`)
    return { agent, source, session }
  }

  /** A subagent's session means something only to the source that gave it. */
  const portable = (extract: Extract) => (extract.unsettled.length === 0 ? extract : undefined)

  return {
    async open(agent, environment, identity) {
      if (opened.get(agent)?.source.identity === identity) return
      const source = await agents.find(({ id }) => id === agent)?.source?.(environment)
      if (source?.identity !== identity) throw new Error(`The sessions of ${agent} are elsewhere`)
      const sessions = (await source.list()).sessions.sort((a, b) => a.modifiedAt - b.modifiedAt)
      opened.set(agent, { source, listed: new Map(sessions.map((session) => [session.sessionId, session])) })
    },

    async scan(sessions, query, wanted) {
      const subjects = await Promise.all(sessions.map(async (named) => ({ ...named, ...(await targetOf(named)) })))
      const extracts = new Map<Target, Extract | undefined>()
      const scan = new Scan(
        new Query(query),
        async (target, reading) => {
          const visible = await readVisible(target, reading)
          extracts.set(target, portable(extractOf(visible, true)))
          return visible.passages
        },
        signal,
      )
      return { ...(await scanAll(scan, subjects, wanted)), extracts: subjects.map((subject) => extracts.get(subject)) }
    },

    async extract(sessions, withProse) {
      const extracts: (Extract | undefined)[] = []
      for (const named of sessions) {
        const visible = await targetOf(named)
          .then((target) => readVisible(target))
          .catch(() => undefined)
        extracts.push(visible && portable(extractOf(visible, withProse)))
      }
      return extracts
    },
  }
}

export function nameOf({ agent, session: { sessionId, revision } }: Target): Named {
  return { agent, sessionId, revision }
}
