/**
 * Decides when an agent is asked for its sessions over ACP. A custom agent has no other list. A built-in one is asked
 * when its store holds files that the reader does not know, once its adapter runs anyway, and when the user refreshes,
 * so that a change of format hides nothing.
 */
import type { AgentInfo } from '../../../shared/agents'
import type { LiveState } from '../../../shared/live'
import { settle } from '../../../shared/problem'
import { type SessionSummary, thisMachine } from '../../../shared/session'
import { limits } from '../limits'
import type { LiveSessions } from '../live/live-sessions'
import { settlesWithin } from '../waiting'
import type { BegunSessions } from './begun-sessions'
import type { SessionList } from './session-list'

type Asked = Pick<AgentInfo, 'id' | 'custom'>

export class AgentLists {
  readonly #list: SessionList
  readonly #liveSessions: LiveSessions
  readonly #agents: () => Asked[]
  readonly #begun: BegunSessions
  /** The latest question to each agent. */
  readonly #asked = new Map<string, Promise<void>>()
  /** What each agent has listed, by session id. */
  readonly #answers = new Map<string, Map<string, SessionSummary>>()
  readonly #unrecognised = new Set<string>()
  /** The stores have been listed, and with them the folders that an agent may have to be asked about. */
  readonly #foldersKnown = Promise.withResolvers<void>()

  constructor(list: SessionList, liveSessions: LiveSessions, agents: () => Asked[], begun: BegunSessions) {
    this.#list = list
    this.#liveSessions = liveSessions
    this.#agents = agents
    this.#begun = begun
    list.onChange(({ hints, complete }) => {
      if (!complete) return
      this.#foldersKnown.resolve()
      for (const agent of agents()) {
        if (hints[agent.id]?.key === 'library.unrecognised') this.#unrecognised.add(agent.id)
        if (this.#dependsOnAsking(agent) && !this.#asked.has(agent.id)) void this.#ask(agent)
      }
    })
    liveSessions.events.on('state', (_, state) => state && this.#noteBegun(state))
    liveSessions.events.on('turnEnded', (ref) => {
      const agent = agents().find(({ id }) => id === ref.agent)
      if (!agent || !liveSessions.isRunning(agent.id)) return
      if (!this.#asked.has(agent.id)) void this.#ask(agent)
      else if (this.#dependsOnAsking(agent)) void this.#ask(agent, list.get(ref)?.cwd)
    })
  }

  /** Resolves once every agent that has no other list has answered, or failed to. */
  async asked(): Promise<void> {
    const needed = this.#agents().filter((agent) => this.#dependsOnAsking(agent))
    await Promise.all(needed.map((agent) => this.#asked.get(agent.id) ?? this.#ask(agent)))
  }

  async refresh(): Promise<void> {
    const agents = this.#agents()
    for (const id of this.#asked.keys()) {
      if (agents.some((agent) => agent.id === id)) continue
      this.#answers.delete(id)
      this.#list.report(id, [])
    }
    await Promise.all(agents.map((agent) => this.#ask(agent)))
  }

  #dependsOnAsking({ id, custom }: Asked): boolean {
    return custom || this.#unrecognised.has(id)
  }

  #noteBegun(state: LiveState): void {
    const { agent, sessionId, phase } = state
    const canReturn = (phase.kind === 'idle' || phase.kind === 'working') && !state.fresh && state.abilities.reopen
    if (!canReturn || this.#answers.get(agent)?.has(sessionId)) return
    if (this.#agents().some(({ id, custom }) => id === agent && custom)) this.#begun.add(state)
  }

  /** With a `folder`, only about that one. Each answer builds on those before it. */
  #ask(agent: Asked, folder?: string): Promise<void> {
    const asking = (this.#asked.get(agent.id) ?? Promise.resolve()).then(() => this.#take(agent, folder))
    this.#asked.set(agent.id, asking)
    return asking
  }

  async #take(agent: Asked, folder?: string): Promise<void> {
    const { id } = agent
    const isNeeded = this.#dependsOnAsking(agent)
    if (agent.custom) this.#list.recall(this.#begun.unlisted(id))
    const outcome = await settle(async () =>
      this.#liveSessions.list(id, folder ? { folder } : isNeeded ? { known: await this.#knownFolders(id) } : undefined),
    )
    const earlier = [...(this.#answers.get(id)?.values() ?? [])]
    if ('problem' in outcome) {
      // That an agent which the user never used is missing is no news, nor that one whose store is read cannot list.
      const isUsed = outcome.problem.key !== 'chat.cannotList' && this.#list.all().some((other) => other.agent === id)
      return this.#list.report(id, earlier, isNeeded || isUsed ? outcome.problem : undefined)
    }
    // Some agents also list sessions that were never prompted, with nothing to show for them.
    const listed = outcome.value.filter(({ title, updatedAt }) => isNeeded || title || updatedAt)
    const answer = new Map([...(folder ? earlier : []), ...listed].map((session) => [session.sessionId, session]))
    this.#answers.set(id, answer)
    this.#begun.dropIds(id, answer)
    this.#list.report(id, [...answer.values()])
  }

  /** The likeliest first. */
  async #knownFolders(agent: string): Promise<string[]> {
    await settlesWithin(limits.request, this.#foldersKnown.promise)
    const trusted = await this.#liveSessions.handlers['trust.list']({ machine: thisMachine })
    const recent = this.#list.all().sort((a, b) => b.updatedAt - a.updatedAt)
    const folders = new Set([
      ...this.#begun.folders(agent),
      ...trusted.flatMap((answer) => (answer.agent === agent ? answer.folder : [])),
      ...recent.flatMap(({ cwd }) => cwd || []),
    ])
    return [...folders].slice(0, limits.foldersAsked)
  }
}
