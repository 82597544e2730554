/** The work on the stores themselves. It blocks on the disk, so the app runs it in a thread of its own. */
import type { Finding, Move, RepairPlan } from '../../../shared/doctor'
import { upkeeps } from '../agents/upkeep'
import type { Environment } from '../environment'

/** By agent. The agents in it are those whose sessions need a repair when their folder moves. */
export type StoreFindings = Map<string, Finding[]>

export async function checkStores(environment: Environment): Promise<StoreFindings> {
  return new Map(await Promise.all(upkeeps.map(async ({ agent, check }) => [agent, await check(environment)] as const)))
}

export function planRepairs(environment: Environment, move: Move): Promise<RepairPlan[]> {
  return Promise.all(upkeeps.map((upkeep) => upkeep.plan(environment, move)))
}

export function applyRepairs(environment: Environment, move: Move): Promise<RepairPlan[]> {
  return Promise.all(upkeeps.map((upkeep) => upkeep.repair(environment, move)))
}
