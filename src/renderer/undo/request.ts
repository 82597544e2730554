import type { Undoable } from '../../shared/ipc/undo'
import type { SessionRef } from '../../shared/session'

export interface UndoRequest {
  ref: SessionRef
  target: Pick<Undoable, 'id' | 'kind'>
  /** Makes a fork from before the turn. The files can then go back past every later turn too. */
  fork?: () => Promise<void>
}
