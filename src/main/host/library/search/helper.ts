/**
 * Takes a share of a long search, on a thread of its own. It opens the agents' sources for itself and is given
 * copies of sessions, so it works for any source. What it cannot do, it leaves to the library's thread.
 */
import type { SearchQuery } from '../../../../shared/search'
import type { SessionSource } from '../../agents/source'
import type { Environment } from '../../environment'
import type { Target } from '../read-all'
import type { StoringAgent } from '../sources'
import { type Extract, extractOf, readVisible } from './extract'
import { Query } from './query'
import { Scan, scanAll, type Scanned, type Subject } from './scan'

/** It arrives as a plain copy. */
export type Named = Omit<Target, 'source'>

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
  const opened = new Map<string, SessionSource>()
  const listings = new WeakMap<SessionSource, Promise<unknown>>()
  const { signal } = new AbortController()

  function targetOf({ agent, session }: Named): Target {
    const source = opened.get(agent)
    if (!source) throw new Error(`The sessions of ${agent} are not open`)
    return { agent, source, session: source.adopt?.(session) ?? session }
  }

  /** A subagent's session means something only to the source that gave it. */
  const portable = (extract: Extract) => (extract.unsettled.length === 0 ? extract : undefined)

  return {
    async open(agent, environment, identity) {
      if (opened.get(agent)?.identity === identity) return
      const source = await agents.find(({ id }) => id === agent)?.source?.(environment)
      if (source?.identity !== identity) throw new Error(`The sessions of ${agent} are elsewhere`)
      opened.set(agent, source)
    },

    async scan(sessions, query, wanted) {
      const subjects = sessions.map((named) => ({ ...named, ...targetOf(named) }))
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
      for (const target of sessions.map(targetOf)) {
        // Only a listing tells some sources which sessions build on which.
        const listing = listings.get(target.source) ?? target.source.list()
        listings.set(target.source, listing)
        await listing
        const visible = await readVisible(target).catch(() => undefined)
        extracts.push(visible && portable(extractOf(visible, withProse)))
      }
      return extracts
    },
  }
}

export function nameOf({ agent, session }: Target): Named {
  return { agent, session }
}
