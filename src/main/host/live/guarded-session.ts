import type { Outgoing } from '../../../shared/live'
import { settle } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import { AgentSession } from './agent-session'
import { asksFirst, setMode, setupOf } from './setup'

/**
 * A session whose mode does not loosen with a change of model, be it by an option or by a command. For a model
 * without auto mode, Claude Code's adapter goes over to accepting edits, where its terminal program asks.
 */
export class GuardedSession extends AgentSession {
  override async setOption(id: string, value: string | boolean): Promise<void> {
    const before = setupOf(this.facts.options)
    await super.setOption(id, value)
    await this.#tighten(before)
  }

  override async prompt(message: Outgoing): ReturnType<AgentSession['prompt']> {
    const before = setupOf(this.facts.options)
    const end = await super.prompt(message)
    // The turn has ended all the same.
    await settle(() => this.#tighten(before))
    return end
  }

  async #tighten(before: SessionSetup): Promise<void> {
    const { model, mode } = setupOf(this.facts.options)
    if (model !== before.model && mode !== before.mode && !asksFirst(mode)) await setMode(this, undefined)
  }
}
