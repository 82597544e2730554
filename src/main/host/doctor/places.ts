import { delimiter } from 'node:path'
import type { AgentReport } from '../../../shared/doctor'
import type { Settings } from '../../../shared/settings'
import { findAgent } from '../agents'
import { agentEnvironment } from '../agents/environment'
import type { Environment } from '../environment'

/** Where an agent's adapter and sessions are looked for, with the variables that the agent itself gets. */
export async function placesOf(
  id: string,
  settings: Settings,
  inherited: Environment,
): Promise<Pick<AgentReport, 'program' | 'path' | 'stores'>> {
  const agent = findAgent(id, settings)
  const environment = agentEnvironment(id, settings, inherited)
  const program = settings.commands[id]?.command ?? agent.program
  const folders = (environment.PATH ?? environment.Path ?? '').split(delimiter).filter(Boolean)
  // A source that cannot be opened has a finding of its own.
  const source = await agent.source?.(environment).catch(() => undefined)
  return {
    program,
    path: /[\\/]/.test(program) ? [] : [...new Set(folders)],
    stores: [...(source?.places ?? [])],
  }
}
