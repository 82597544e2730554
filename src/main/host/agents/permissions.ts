/** What an agent's terminal program would ask about or refuse. Rejoin is never looser. Its questions only read files. */
import type { Problem } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import type { Environment } from '../environment'
import type { Freedom } from './freedom'

export interface FolderTrust {
  /** The real path that an answer covers, such as the repository of a worktree. */
  folder: string
  /** The terminal program would ask before it starts here. */
  asks: boolean
  /** It does not ask because the user has told it that the folder is not to be trusted. */
  distrusted?: boolean
  /** What the folder's own files would run or allow, with the file that says so. Untrusted text. */
  runs: { file: string; command: string }[]
  /** What the terminal program asks about one by one, also in a trusted folder. An answer covers only those it was given for. */
  approvals?: string[]
}

/** What a session that is carried on has run with. */
export interface Earlier extends SessionSetup {
  forks: boolean
  /** Of the session that is resumed. */
  sessionId?: string
}

export interface ModeChoice {
  /** Undefined takes the strictest. */
  mode?: string
  /** Why the session is held to stricter rules than it would be in a terminal. */
  note?: Problem
}

export interface Start {
  /** The folder as a terminal program sees it, with no link in it. */
  cwd: string
  /** Added to the adapter's environment. */
  env?: Environment
  /** The `_meta` of the request that opens the session. */
  meta?: Record<string, unknown>
  /** Modes that are not offered, since in them the adapter would pass over the user's own rules. */
  withheld?: string[]
  /** `own` is the mode in which the adapter has opened the session, and `offered` has all its modes in order. */
  choose(own: string | undefined, offered?: readonly string[]): ModeChoice | Promise<ModeChoice>
}

export interface Permissions {
  /** Without it, Rejoin asks once for each folder. */
  trust?(cwd: string, env: Environment): Promise<FolderTrust>
  /** How to open a session in a folder that may be used, for an adapter that would not do as its terminal program does. */
  start?(cwd: string, env: Environment, earlier?: Earlier): Promise<Start>
  /** What a session does unasked in a mode, or with none on offer. Undefined where that is unknown or not on the scale. */
  freedom?(mode: string | undefined, cwd: string, env: Environment): Freedom | undefined | Promise<Freedom | undefined>
}
