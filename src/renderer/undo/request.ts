import type { SessionRef } from '../../shared/session'

export interface UndoRequest {
  ref: SessionRef
}
