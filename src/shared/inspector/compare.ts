/** Which instruction files the latest session of each agent in one folder saw. */
import type { Place, SessionSummary } from '../session'
import type { Instructions } from './facts'
import { inFolder } from './paths'

type Sight = 'seen' | 'not-seen' | 'unknown'

export interface FileSights {
  path: string
  /** In the order of the sessions compared. */
  sights: Sight[]
}

/** One session per agent, ordered by agent. */
export function latestInFolder(sessions: Iterable<SessionSummary>, { machine, cwd }: Place): SessionSummary[] {
  const here = [...sessions].filter((session) => cwd !== '' && session.cwd === cwd && session.machine === machine)
  const oldestFirst = here.sort((a, b) => a.updatedAt - b.updatedAt)
  const latest = new Map(oldestFirst.map((session) => [session.agent, session]))
  return [...latest.values()].sort((a, b) => a.agent.localeCompare(b.agent))
}

/** The files named in `usual` are listed even if no session saw them. */
export function compareInstructions(cwd: string, sessions: Instructions[], usual: readonly string[]): FileSights[] {
  const observed = sessions.flatMap((session) => (session.status === 'observed' ? session.files : []))
  const paths = new Set([...usual.map((name) => inFolder(cwd, name)), ...observed.flatMap(({ path }) => path ?? [])])
  return [...paths].map((path) => ({ path, sights: sessions.map((session) => sightOf(path, session)) }))
}

function sightOf(path: string, session: Instructions): Sight {
  if (session.status === 'unknown') return 'unknown'
  if (session.files.some((file) => file.path === path || file.target === path)) return 'seen'
  return !session.partial && session.files.every((file) => file.path) ? 'not-seen' : 'unknown'
}
