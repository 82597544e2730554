/** The variables that an agent runs with. They also say where its files are, so whatever reads those gets the same. */
import type { Command, Settings } from '../../../shared/settings'
import { expandHome, homeOf } from '../../paths'
import type { Environment } from '../environment'
import { builtInAgent, builtInAgents } from '.'
import { mayHaveFiles } from './installed'

export type CommandSettings = Pick<Settings, 'commands' | 'customAgents'>

/** By agent id. An agent that is left out has the inherited environment. */
export type AgentEnvironments = Partial<Record<string, Environment>>

/** The command that Settings has for an agent, if any. */
export function chosenCommand(agent: string, { commands, customAgents }: CommandSettings): Command | undefined {
  return builtInAgent(agent) ? commands[agent] : customAgents.find(({ id }) => id === agent)
}

/** `inherited` is the login shell's environment, over which go the variables of the agent's command in Settings. */
export function agentEnvironment(agent: string, settings: CommandSettings, inherited: Environment): Environment {
  const { ELECTRON_RUN_AS_NODE: _, ...environment }: Record<string, string | undefined> = inherited
  // No shell reads the values, but people write them as they would for one.
  for (const [name, value] of Object.entries(chosenCommand(agent, settings)?.env ?? {})) {
    environment[name] = expandHome(value, homeOf(inherited))
  }
  return environment
}

/** Of the built-in agents, whose files Rejoin reads. Left out is one with no sign of use and no command in Settings. */
export function agentEnvironments(settings: CommandSettings, inherited: Environment): AgentEnvironments {
  const agents = builtInAgents.filter((agent) => chosenCommand(agent.id, settings) ?? mayHaveFiles(agent, inherited))
  return Object.fromEntries(agents.map(({ id }) => [id, agentEnvironment(id, settings, inherited)]))
}
