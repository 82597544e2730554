import type { Handlers } from '../../../shared/ipc'
import type { handoffCalls } from '../../../shared/ipc/handoff'
import type { HostParts } from '../parts'

export function handoffHandlers(_host: HostParts): Handlers<keyof typeof handoffCalls> {
  return {}
}
