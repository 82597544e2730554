/**
 * An agent's model calls, whatever they are stored in. Like a session source, it runs off the main thread and in the
 * command line, takes no lock and changes nothing. It tells what each session holds, and `usage/` does the adding up.
 */
import type { TokenCounts } from '../../../shared/items'
import type { Problem } from '../../../shared/problem'
import type { Quota } from '../../../shared/usage'
import type { StoredSession } from './source'

/** It is handed back only the sessions that it gave, so it may keep more in them. */
export interface UsageSource<Session extends StoredSession = StoredSession> {
  /** Everything that can hold a call, without reading any: subagents' sessions too, and those that are not listed. */
  list(): Promise<{ sessions: Session[]; problems: Problem[] }>
  /** The answer is kept for as long as the session's revision stays. A throw is reported, and hides no other session. */
  read(session: Session): Promise<SessionUsage>
}

export interface SessionUsage {
  /** All that was paid for, so also the calls of turns that were undone. */
  calls: LoggedCall[]
  /** The session that started this subagent, which its calls then count for. */
  parentId?: string
  /** Used where the list of sessions does not have this one. */
  cwd?: string
  /** The latest reading of each limit that the session logged. */
  quota?: LoggedQuota[]
  /** Some of it could not be read, and may have held calls. */
  partial?: boolean
}

/**
 * The four counts do not overlap: `input` leaves out both kinds of cached tokens, and `output` includes reasoning.
 * One with a cost and no tokens adds to the money alone.
 */
export interface LoggedCall extends TokenCounts {
  /**
   * The same wherever the call is logged, and unique among all of the agent's sessions. Calls with one id count once,
   * with the figures of the one that has the most output. A call without one always counts.
   */
  id?: string
  /** Epoch milliseconds. */
  at: number
  model?: string
  /** In US dollars, and only as the agent logged it. */
  cost?: number
  /** It may be a copy of another session's call, and then gives way to the original. It needs an `id`. */
  copied?: boolean
}

export type LoggedQuota = Omit<Quota, 'agent'>
