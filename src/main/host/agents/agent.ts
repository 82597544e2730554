/** An agent's manifest: all that Rejoin knows of one agent. Every thread reads it as it starts, so heavy parts load on demand. */
import type { Finding, Move, RepairPlan } from '../../../shared/doctor'
import type { Environment } from '../environment'
import type { AdapterProfile } from './adapter'
import type { ContextSource } from './context'
import type { Permissions } from './permissions'
import type { Retention } from './retention'
import type { SessionSource } from './source'
import type { UsageSource } from './usage'

export interface Agent extends AdapterProfile {
  id: string
  name: string
  /** Rejoin's own drawing for it: an SVG path to be stroked, on a grid of 16. Without one it gets its initial. */
  mark?: string
  /** Its adapter's words for a mode or a model, for when that is not running. Undefined leaves them to Rejoin. */
  wordsFor?(kind: 'mode' | 'model', value: string): string | undefined
  /** Its stored sessions. Without one, they are listed and read over ACP. */
  source?(environment: Environment): Promise<SessionSource>
  /** Its model calls. Without one, the agent is left out of Usage. */
  usage?(environment: Environment): Promise<UsageSource>
  /** Its terminal program does not put the screen back when a signal ends it. */
  leavesScreen?: boolean
  context?: ContextSource
  /** For an agent that deletes its old sessions. */
  retention?(): Promise<Retention>
  upkeep?(): Promise<Upkeep>
  permissions?(): Promise<Permissions>
  /** For a custom agent: the built-in one whose adapter it runs. */
  sameAs?: Agent
}

/** Checking and mending the store of an agent that has rules of its own. Every method blocks on the disk. */
export interface Upkeep {
  check(environment: Environment): Promise<Finding[]>
  plan(environment: Environment, move: Move): Promise<RepairPlan>
  /** Plans afresh and carries that out. Throws a `Failure` unless the result has been verified. */
  repair(environment: Environment, move: Move): Promise<RepairPlan>
}
