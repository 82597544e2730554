import type { Agent } from '../agents/agent'
import type { AgentEnvironments } from '../agents/environment'
import { isAbsent } from '../agents/installed'
import type { SessionSource } from '../agents/source'
import type { Environment } from '../environment'

export type StoringAgent = Pick<Agent, 'id' | 'source'> & Partial<Pick<Agent, 'signs' | 'program'>>

/** By agent id. */
export type Sources = ReadonlyMap<string, SessionSource>

/** Never rejects: a source that cannot be opened tells why when it is listed, and hides no other. */
export async function openSources(
  agents: readonly StoringAgent[],
  inherited: Environment,
  byAgent: AgentEnvironments,
): Promise<Sources> {
  const opening = agents.map(async (agent) => {
    if (await isAbsent(agent, inherited, byAgent)) return []
    const source = await agent.source?.(byAgent[agent.id] ?? inherited).catch(failedSource)
    return source ? [[agent.id, source] as const] : []
  })
  return new Map((await Promise.all(opening)).flat())
}

export function areSame(a: Sources, b: Sources): boolean {
  return a.size === b.size && a.entries().every(([agent, { identity }]) => b.get(agent)?.identity === identity)
}

function failedSource(error: unknown): SessionSource {
  const fail = () => Promise.reject(error)
  return {
    identity: `failed: ${String(error)}`,
    list: fail,
    locate: fail,
    summarize: fail,
    page: fail,
    after: fail,
    watch: async () => {},
    watchSession: () => {},
  }
}
