/** Checking and mending the stores of agents that have rules of their own. Every method blocks on the disk. */
import type { Finding, Move, RepairPlan } from '../../../shared/doctor'
import type { Environment } from '../environment'
import { dshUpkeep } from './dsh/upkeep'

export const upkeeps: readonly Upkeep[] = [dshUpkeep]

export interface Upkeep {
  agent: string
  check(environment: Environment): Promise<Finding[]>
  plan(environment: Environment, move: Move): Promise<RepairPlan>
  /** Plans afresh and carries that out. Throws a `Failure` unless the result has been verified. */
  repair(environment: Environment, move: Move): Promise<RepairPlan>
}
