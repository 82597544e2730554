/** The list of agents. Nothing else imports an agent's folder. */
import type { AgentInfo } from '../../../shared/agents'
import { Failure } from '../../../shared/problem'
import type { Settings } from '../../../shared/settings'
import type { Agent } from './agent'
import { claude } from './claude'
import { codex } from './codex'
import { copilot } from './copilot'
import { dsh } from './dsh'
import { gemini } from './gemini'
import { opencode } from './opencode'

export const builtInAgents: readonly Agent[] = [claude, codex, dsh, opencode, gemini, copilot]

export function builtInAgent(id: string): Agent | undefined {
  return builtInAgents.find((agent) => agent.id === id)
}

export function listAgents(settings: Settings): AgentInfo[] {
  return definitions(settings).map((agent) => ({
    id: agent.id,
    name: agent.name,
    mark: agent.mark,
    custom: !builtInAgents.includes(agent),
  }))
}

export function findAgent(id: string, settings: Settings): Agent {
  const agent = definitions(settings).find((candidate) => candidate.id === id)
  if (!agent) throw new Failure({ key: 'chat.unknownAgent', values: { agent: id }, remedies: ['settings'] })
  return agent
}

/** Of two agents with one id, the first counts. */
function definitions({ customAgents }: Settings): Agent[] {
  // Nothing is known of how a custom agent shares or frees sessions, so each gets a process of its own.
  const custom = customAgents.map(({ id, name, command, args }): Agent => {
    const sameAs = builtInAgents.find((agent) => agent.package && [command, ...args].some(namesProgram(agent)))
    return { id, name, program: command, sharing: 'session', sameAs, permissions: sameAs?.permissions }
  })
  return [...builtInAgents, ...custom].filter(({ id }, index, all) => all.findIndex((a) => a.id === id) === index)
}

/** As a path, or as a package with or without its version. */
function namesProgram({ program }: Agent): (word: string) => boolean {
  return (word) => word.split(/[\\/]/).some((part) => part.replace(/(@.*|\.(cmd|exe))$/i, '') === program)
}

/** The tested package of an agent's adapter, if Rejoin can install it. */
export function packageOf(id: string): Agent['package'] {
  return builtInAgents.find((agent) => agent.id === id)?.package
}
