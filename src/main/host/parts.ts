import type { Emit } from '../../shared/ipc'
import type { Problem } from '../../shared/problem'
import type { Settings } from '../../shared/settings'
import type { Environment } from './environment'
import type { Library } from './library/library'
import type { LiveSessions } from './live/live-sessions'
import type { MovedFolders } from './sessions/moved-folders'
import type { SessionList } from './sessions/session-list'
import type { Spans } from './undo/span'

/** What a host's features are built on. Each picks the parts that it needs. */
export interface HostParts {
  /** Where the host keeps its own files. */
  folder: string
  emit: Emit
  settings(): Settings
  /** The login shell's. */
  environment(): Promise<Environment>
  library: Library
  liveSessions: LiveSessions
  sessions: SessionList
  moved: MovedFolders
  snapshots: Spans
  /** Undefined if the folder is trusted, so that programs of its own may run. */
  questionBeforeRunning(agent: string, cwd: string): Promise<Problem | undefined>
  /** Aborts when the host shuts down. */
  closing: AbortSignal
  /** For work that tidies up once `closing` has aborted it. The shutdown waits for that. */
  awaited<T>(work: Promise<T>): Promise<T>
}
