import type { SessionNotification } from '@agentclientprotocol/sdk/unstable'
import type { Outgoing } from '../../../shared/live'
import { settle } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import { selectOf } from '../acp/options'
import { AgentSession } from './agent-session'
import { asksFirst, setMode, setupOf } from './setup'

/**
 * A session whose mode does not loosen with a change of model, be it by an option or by a command. For a model
 * without auto mode, Claude Code's adapter goes over to accepting edits, where its terminal program asks.
 */
export class GuardedSession extends AgentSession {
  #withheld: readonly string[] = []
  /** The adapter tells of the new mode first, and of the model only with its options, maybe after the turn has ended. */
  #beforeMode?: SessionSetup
  #tightening?: Promise<unknown>

  /** These modes are not offered, and the session leaves one that its agent goes into by itself. */
  withhold(modes: readonly string[]): void {
    this.#withheld = modes
    const mode = selectOf(this.facts.options, 'mode')
    if (!mode || modes.length === 0) return
    const choices = mode.choices.filter(({ value }) => !modes.includes(value))
    this.learn({ options: this.facts.options.map((option) => (option === mode ? { ...mode, choices } : option)) })
  }

  override update(notification: SessionNotification): void {
    const { update } = notification
    if (update.sessionUpdate !== 'current_mode_update' && update.sessionUpdate !== 'config_option_update')
      return super.update(notification)
    const before = this.#beforeMode ?? setupOf(this.facts.options)
    super.update(notification)
    this.#beforeMode = update.sessionUpdate === 'current_mode_update' ? before : undefined
    if (update.sessionUpdate === 'config_option_update') this.#tightening = settle(() => this.#tighten(before))
    else if (this.#withheld.includes(update.currentModeId)) void settle(() => setMode(this, undefined))
  }

  override async setOption(id: string, value: string | boolean): Promise<void> {
    const before = setupOf(this.facts.options)
    await super.setOption(id, value)
    this.#beforeMode = undefined
    await this.#tighten(before)
  }

  override async prompt(message: Outgoing, note?: string): ReturnType<AgentSession['prompt']> {
    const end = await super.prompt(message, note)
    await this.#tightening
    return end
  }

  async #tighten(before: SessionSetup): Promise<void> {
    const { model, mode } = setupOf(this.facts.options)
    if (before.model === undefined) return
    if (model !== before.model && mode !== before.mode && !asksFirst(mode)) await setMode(this, undefined)
  }
}
