/** For an agent that deletes its old sessions. Nothing here is asked before the list of sessions is on screen. */
import type { RetentionPolicy } from '../../../shared/expiry'
import type { Environment } from '../environment'

/** It is handed back only the policy that it gave, so it may keep more plain data in that. */
export interface Retention<Policy extends RetentionPolicy = RetentionPolicy> {
  /** `folders` are those that the agent has run in. Undefined while it deletes nothing. */
  policy(environment: Environment, folders: readonly string[]): Promise<Policy | undefined>
  /** The sessions that it can delete before a time, and from when. It blocks on the disk. */
  deadlines(environment: Environment, policy: Policy, before: number): Promise<{ sessionId: string; at: number }[]>
  /** Has it keep sessions for at least this long, in the user's own settings. Throws a `Failure` if it cannot. */
  extend(environment: Environment, days: number): Promise<void>
}
