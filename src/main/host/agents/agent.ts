/** An agent's manifest: all that Rejoin knows of one agent. It is read at start-up, so heavy parts load on demand. */
import type { AdapterProfile } from './adapter'
import type { Permissions } from './permissions'

export interface Agent extends AdapterProfile {
  id: string
  name: string
  permissions?(): Promise<Permissions>
}
