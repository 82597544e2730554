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
import type { LogFile } from '../logs/store'

export interface ContextReader {
  rowsAfter(file: LogFile, from?: Cursor): Promise<RawRows | 'stale'>
  /** Takes each row once, in order. It reads and writes no file. */
  take(row: Fields, mapped: Mapped): void
  /** As of the last row taken, compared with the disk as it is now. */
  instructions(cwd: string): Promise<Instructions>
  tasks?(): TaskStack
}

export type CreateContextReader = (ledger: Ledger, environment: Environment) => ContextReader

export interface ContextSource {
  /** For an agent whose sessions can have a task stack: the names of the tools and producers that show one in use. */
  taskSigns?: RegExp
  load(): Promise<{ createContextReader: CreateContextReader }>
}
