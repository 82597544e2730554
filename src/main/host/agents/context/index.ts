/**
 * How one agent's log tells what its model was given. A reader serves one pass over one log.
 * A pass that starts midway asks only which of its own rows are forgotten.
 */
import type { Instructions, TaskStack } from '../../../../shared/inspector/facts'
import type { Cursor } from '../../../../shared/items'
import type { Environment } from '../../environment'
import type { Ledger, Mapped } from './ledger'
import type { RawRows } from '../logs/history'
import type { Fields } from '../logs/json'
import type { StoredLog } from '../logs/stored-log'
import type { StoredSession } from '../source'

/** `Session` is what the agent's source gives. */
export interface ContextReader<Session extends StoredSession = StoredSession> {
  rowsAfter(session: Session, from?: Cursor): Promise<RawRows | 'stale'>
  /** Takes each row once, in order. It reads and writes no file. */
  take(row: Fields, mapped: Mapped): void
  /** As of the last row taken, compared with the disk as it is now. */
  instructions(cwd: string): Promise<Instructions>
  tasks?(): TaskStack
}

export type CreateContextReader<Session extends StoredSession = StoredLog> = (
  ledger: Ledger,
  environment: Environment,
) => ContextReader<Session>

export interface ContextSource {
  /** The file in a project that the agent takes its instructions from, to be listed even where no session saw it. */
  instructionFile?: string
  /** For an agent whose sessions can have a task stack: the names of the tools and producers that show one in use. */
  taskSigns?: RegExp
  load(): Promise<{ createContextReader: CreateContextReader<StoredSession> }>
}
