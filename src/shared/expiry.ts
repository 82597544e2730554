/** Sessions that their agent is about to delete. */
import type { SessionKey } from './session'

export const dayMs = 24 * 60 * 60 * 1000
/** How long before its deletion a session is marked. */
export const warningMs = 7 * dayMs

/** How long an agent keeps a session after it last wrote to it. */
export interface RetentionPolicy {
  days: number
  /** The name of the agent's setting, and the file that decides it. That is the user's own where none sets it. */
  setting: string
  file: string
  /** Rejoin changes only the user's own file, which the other two overrule. */
  decidedBy: 'user' | 'project' | 'managed'
}

export interface Expiring {
  /** From when each session can be deleted, in epoch milliseconds. That may have passed. */
  deadlines: Record<SessionKey, number>
  /** By agent id. */
  policies: Record<string, RetentionPolicy>
}
