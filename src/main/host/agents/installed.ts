/** Which agents the machine has. One that it lacks is neither read nor shown. */
import { existsSync } from 'node:fs'
import { resolveCommand } from '../../commands'
import type { Environment } from '../environment'
import type { AdapterProfile } from './adapter'
import type { AgentEnvironments } from './environment'

type Sought = { id: string } & Partial<Pick<AdapterProfile, 'signs' | 'program'>>

/** `byAgent` has every agent that Settings has a command for, which counts as having it. */
export async function isAbsent(agent: Sought, inherited: Environment, byAgent: AgentEnvironments): Promise<boolean> {
  if (byAgent[agent.id] || mayHaveFiles(agent, inherited)) return false
  return !agent.program || (await resolveCommand(agent.program, inherited)) === undefined
}

export function mayHaveFiles({ signs }: Sought, environment: Environment): boolean {
  return signs?.(environment).some((path) => existsSync(path)) ?? true
}
