import type { Handlers } from '../../../shared/ipc'
import type { reviewCalls } from '../../../shared/ipc/review'
import type { HostParts } from '../parts'

export function reviewHandlers(_host: HostParts): Handlers<keyof typeof reviewCalls> {
  return {}
}
