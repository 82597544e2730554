import type { Handlers } from '../../../shared/ipc'
import type { usageCalls } from '../../../shared/ipc/usage'
import type { HostParts } from '../parts'

export function usageHandlers(_host: HostParts): Handlers<keyof typeof usageCalls> {
  return {}
}
