/** All that a host can send. The build turns these types into the parsers for what another machine sends. */
import type { Problem } from '../problem'
import type { CallOutput, HostCallName, HostEvents } from '.'

export interface Sent {
  answers: { [Name in HostCallName]: CallOutput<Name> }
  events: HostEvents
  problem: Problem
}
