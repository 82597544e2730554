/** What an agent's terminal program would ask about or refuse. Rejoin is never looser. */
import type { Environment } from '../environment'

export interface FolderTrust {
  /** The real path that an answer covers, such as the repository of a worktree. */
  folder: string
  /** The terminal program would ask before it starts here. */
  asks: boolean
  /** What the folder's own files would run or allow, with the file that says so. Untrusted text. */
  runs: { file: string; command: string }[]
  /** What the terminal program asks about one by one, also in a trusted folder. An answer covers only those it was given for. */
  approvals?: string[]
}

export interface Permissions {
  /** Reads files, and runs nothing. Without it, Rejoin asks once for each folder. */
  trust?(cwd: string, env: Environment): Promise<FolderTrust>
  /** The mode that the user's own settings give a new session, for an adapter that does not look at them. */
  configuredMode?(cwd: string, env: Environment): Promise<string | undefined>
}
