/** The agents that the window offers: those that the machine has, each with what it is known not to do. */
import { isDeepStrictEqual } from 'node:util'
import { type AgentAction, agentActions, type AgentChoice } from '../../../shared/agents'
import type { Abilities } from '../../../shared/live'
import { thisMachine } from '../../../shared/session'
import type { Settings } from '../../../shared/settings'
import { builtInAgents, findAgent, listAgents } from '../agents'
import { agentEnvironments } from '../agents/environment'
import { isAbsent } from '../agents/installed'
import type { Environment } from '../environment'

interface AvailableHost {
  settings(): Settings
  /** The login shell's. Until it is known, the process's own stands in. */
  environment(): Promise<Environment>
  changed(choice: AgentChoice): void
  /** An agent has been installed since the login shell answered. */
  arrived(): void
}

export class AvailableAgents {
  readonly #host: AvailableHost
  readonly #abilities = new Map<string, Partial<Abilities>>()
  #login?: Environment
  #absent?: { ids: string[]; environment: Environment }
  #told?: AgentChoice

  constructor(host: AvailableHost) {
    this.#host = host
    void host.environment().then((variables) => {
      this.#login = variables
      return this.look()
    })
  }

  async look(): Promise<AgentChoice> {
    const [environment, settings] = [this.#login ?? process.env, this.#host.settings()]
    const ids = await absentAgents(settings, environment)
    if (environment !== (this.#login ?? process.env) || settings !== this.#host.settings()) return this.look()
    const earlier = this.#absent
    this.#absent = { ids, environment }
    if (earlier && earlier.environment === this.#login && earlier.ids.some((id) => !ids.includes(id)))
      this.#host.arrived()
    return this.#tell(ids)
  }

  /** What an agent's adapter has said that it can do. */
  learn(agent: string, abilities: Partial<Abilities>): void {
    this.#abilities.set(agent, abilities)
    if (this.#absent) this.#tell(this.#absent.ids)
  }

  #tell(absent: string[]): AgentChoice {
    const all = listAgents(this.#host.settings()).map((agent) => ({ ...agent, lacks: this.#lacksOf(agent.id) }))
    const choice = {
      machine: thisMachine,
      agents: all.filter(({ id }) => !absent.includes(id)),
      absentAgents: all.filter(({ id }) => absent.includes(id)),
    }
    if (!isDeepStrictEqual(choice, this.#told)) this.#host.changed((this.#told = choice))
    return choice
  }

  #lacksOf(id: string): AgentAction[] {
    const { lacks = [], ...agent } = findAgent(id, this.#host.settings())
    const can = {
      ...Object.fromEntries(lacks.map((action) => [action, false])),
      ...(lacks.includes('fork') && { forkAtPrompt: false }),
      ...this.#abilities.get(id),
      resumeCommand: agent.resumeCommand !== undefined,
    }
    return agentActions.filter((action) => can[action] === false)
  }
}

export async function absentAgents(settings: Settings, environment: Environment): Promise<string[]> {
  const byAgent = agentEnvironments(settings, environment)
  const absent = await Promise.all(builtInAgents.map((agent) => isAbsent(agent, environment, byAgent)))
  return builtInAgents.flatMap(({ id }, index) => (absent[index] ? id : []))
}
