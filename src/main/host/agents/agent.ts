/** An agent's manifest: all that Rejoin knows of one agent. Every thread reads it as it starts, so heavy parts load on demand. */
import type { Finding, Move, RepairPlan } from '../../../shared/doctor'
import type { Environment } from '../environment'
import type { AdapterProfile } from './adapter'
import type { ContextSource } from './context'
import type { Permissions } from './permissions'
import type { SessionSource } from './source'

export interface Agent extends AdapterProfile {
  id: string
  name: string
  /** Its stored sessions. Without one, they are listed and read over ACP. */
  source?(environment: Environment): Promise<SessionSource>
  context?: ContextSource
  upkeep?(): Promise<Upkeep>
  permissions?(): Promise<Permissions>
}

/** Checking and mending the store of an agent that has rules of its own. Every method blocks on the disk. */
export interface Upkeep {
  check(environment: Environment): Promise<Finding[]>
  plan(environment: Environment, move: Move): Promise<RepairPlan>
  /** Plans afresh and carries that out. Throws a `Failure` unless the result has been verified. */
  repair(environment: Environment, move: Move): Promise<RepairPlan>
}
