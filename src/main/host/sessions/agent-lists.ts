/**
 * Decides when an agent is asked for its sessions over ACP. A custom agent has no other list. A built-in one is asked
 * when its store holds files that the reader does not know, once its adapter runs anyway, and when the user refreshes,
 * so that a change of format hides nothing.
 */
import type { AgentInfo } from '../../../shared/agents'
import { settle } from '../../../shared/problem'
import type { LiveSessions } from '../live/live-sessions'
import type { SessionList } from './session-list'

export class AgentLists {
  readonly #list: SessionList
  readonly #liveSessions: LiveSessions
  readonly #agents: () => AgentInfo[]
  /** The latest question to each agent. */
  readonly #asked = new Map<string, Promise<void>>()
  readonly #unrecognised = new Set<string>()

  constructor(list: SessionList, liveSessions: LiveSessions, agents: () => AgentInfo[]) {
    this.#list = list
    this.#liveSessions = liveSessions
    this.#agents = agents
    list.onChange(({ hints, complete }) => {
      if (!complete) return
      for (const agent of agents()) {
        if (hints[agent.id]?.key === 'library.unrecognised') this.#unrecognised.add(agent.id)
        if (this.#dependsOnAsking(agent) && !this.#asked.has(agent.id)) void this.#ask(agent)
      }
    })
    liveSessions.events.on('turnEnded', (ref) => {
      const agent = agents().find(({ id }) => id === ref.agent)
      const due = agent && (this.#dependsOnAsking(agent) || !this.#asked.has(agent.id))
      if (due && liveSessions.isRunning(agent.id)) void this.#ask(agent)
    })
  }

  /** Resolves once every agent that has no other list has answered, or failed to. */
  async asked(): Promise<void> {
    const needed = this.#agents().filter((agent) => this.#dependsOnAsking(agent))
    await Promise.all(needed.map((agent) => this.#asked.get(agent.id) ?? this.#ask(agent)))
  }

  async refresh(): Promise<void> {
    const agents = this.#agents()
    for (const id of this.#asked.keys()) if (!agents.some((agent) => agent.id === id)) this.#list.report(id, [])
    await Promise.all(agents.map((agent) => this.#ask(agent)))
  }

  #dependsOnAsking({ id, custom }: AgentInfo): boolean {
    return custom || this.#unrecognised.has(id)
  }

  #ask(agent: AgentInfo): Promise<void> {
    const asking = this.#take(agent)
    this.#asked.set(agent.id, asking)
    return asking
  }

  async #take(agent: AgentInfo): Promise<void> {
    const outcome = await settle(() => this.#liveSessions.list(agent.id))
    const known = this.#list.all().filter((summary) => summary.agent === agent.id)
    if ('problem' in outcome) {
      // That an agent which the user never used is missing is no news.
      const relevant = this.#dependsOnAsking(agent) || known.length > 0
      this.#list.report(agent.id, known, relevant ? outcome.problem : undefined)
    } else {
      // Some agents also list sessions that were never prompted, with nothing to show for them.
      const listed = outcome.value.filter(({ title, updatedAt }) => this.#dependsOnAsking(agent) || title || updatedAt)
      this.#list.report(agent.id, listed)
    }
  }
}
