/** The work on the stores themselves. It blocks on the disk, so the app runs it in a thread of its own. */
import type { Finding, Move, RepairPlan } from '../../../shared/doctor'
import { builtInAgents } from '../agents'
import type { Upkeep } from '../agents/agent'
import type { AgentEnvironments } from '../agents/environment'
import type { Environment } from '../environment'

/** By agent. The agents in it are those whose sessions need a repair when their folder moves. */
export type StoreFindings = Map<string, Finding[]>

export function checkStores(inherited: Environment, byAgent?: AgentEnvironments): Promise<StoreFindings> {
  return withUpkeeps(inherited, byAgent, (upkeep, environment) => upkeep.check(environment))
}

export async function planRepairs(
  inherited: Environment,
  move: Move,
  byAgent?: AgentEnvironments,
): Promise<RepairPlan[]> {
  return [...(await withUpkeeps(inherited, byAgent, (upkeep, environment) => upkeep.plan(environment, move))).values()]
}

export async function applyRepairs(
  inherited: Environment,
  move: Move,
  byAgent?: AgentEnvironments,
): Promise<RepairPlan[]> {
  return [
    ...(await withUpkeeps(inherited, byAgent, (upkeep, environment) => upkeep.repair(environment, move))).values(),
  ]
}

async function withUpkeeps<T>(
  inherited: Environment,
  byAgent: AgentEnvironments | undefined,
  work: (upkeep: Upkeep, environment: Environment) => Promise<T>,
): Promise<Map<string, T>> {
  const results = new Map<string, T>()
  for (const { id, upkeep } of builtInAgents) {
    if (upkeep) results.set(id, await work(await upkeep(), byAgent?.[id] ?? inherited))
  }
  return results
}
