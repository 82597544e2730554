import type { Handlers } from '../../../shared/ipc'
import type { undoCalls } from '../../../shared/ipc/undo'
import type { HostParts } from '../parts'

export function undoHandlers(_host: HostParts): Handlers<keyof typeof undoCalls> {
  return {}
}
