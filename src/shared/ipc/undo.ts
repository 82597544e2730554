import type { SessionRef } from '../session'

export const undoCalls = {}

export interface UndoEvents {
  /** A turn of the session has begun or ended, or files were restored. */
  'undo.changed': SessionRef
}
