/** The session that takes over another's work. It is fresh until the user sends, and the original is only read. */
import type { HeldMode } from '../../shared/ipc/handoff'
import type { PromptBlock } from '../../shared/items'
import { Failure } from '../../shared/problem'
import { refOf, sessionKey, type SessionRef, type SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { agentName } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { FreshSession } from '../new-session/fresh-session'

const linksKept = 5

export class Successor {
  readonly #original: SessionSummary
  readonly #fresh: FreshSession

  constructor(original: SessionSummary, agent: string) {
    this.#original = original
    this.#fresh = new FreshSession({ machine: original.machine, agent, cwd: original.cwd, options: [] })
  }

  /** Starts the agent, which fails with the question of trust if there is one. */
  async prepare(): Promise<HeldMode & { ref: SessionRef }> {
    const { agent, cwd } = this.#original
    if (!cwd) throw new Failure({ key: 'chat.noFolder', values: { agent: agentName(agent) } })
    const ref = await this.#fresh.in(cwd)
    return { ...(await call('handoff.holdMode', { ...ref, original: refOf(this.#original) })), ref }
  }

  /** The mode is held once more, since either session may have changed while the user read. */
  async send(blocks: PromptBlock[], acceptsLooser: boolean, wanted: AbortSignal): Promise<SessionRef> {
    const { ref, mayBeLooser } = await this.prepare()
    wanted.throwIfAborted()
    if (mayBeLooser && !acceptsLooser) {
      throw new Failure({ key: 'handoff.looser', values: { agent: agentName(ref.agent) }, remedies: ['retry'] })
    }
    await call('chat.send', { ...ref, blocks })
    const { continuedIn: earlier = [] } = useSessions.getState().marks[sessionKey(this.#original)] ?? {}
    const continuedIn = [...earlier, sessionKey(ref)].slice(-linksKept)
    await call('marks.set', { sessions: [refOf(this.#original)], marks: { continuedIn } }).catch(report)
    return ref
  }
}
