import type { Handlers } from '../../../shared/ipc'
import type { expiryCalls } from '../../../shared/ipc/expiry'
import type { HostParts } from '../parts'

export function expiryHandlers(_host: HostParts): Handlers<keyof typeof expiryCalls> {
  return {}
}
