/**
 * The unprompted session behind the new-session screen, which is there to show what the agent will use.
 *
 * It can be released or crash at any time, and a worktree needs another. Whichever session takes its place is first
 * given the options that were on screen, so a message never runs with others than the user saw.
 */
import { createStore } from 'zustand'
import type { LiveState, OptionChoice, SessionOption } from '../../shared/live'
import { type Problem, toProblem } from '../../shared/problem'
import { type SessionRef, sessionKey } from '../../shared/session'
import type { Choices } from '../../shared/draft'
import { TaskQueue } from '../../shared/task-queue'
import { useLiveStates } from '../app/live'
import { call } from '../app/ipc'

interface Shown {
  /** The last state in which the session was usable. */
  offer?: LiveState
  problem?: Problem
}

export class FreshSession {
  readonly store = createStore<Shown>(() => ({}))
  readonly #choices: Choices
  #options: OptionChoice[]
  #current?: { ref: SessionRef; cwd: string }
  readonly #queue = new TaskQueue()

  constructor(choices: Choices) {
    this.#choices = choices
    this.#options = choices.options
  }

  /** Keeps `store` current, until the function that it gives is called. */
  follow(): () => void {
    return useLiveStates.subscribe(() => this.#update())
  }

  /** A usable session in that folder: the one at hand, or else a new one. A failure also shows through the store. */
  in(cwd: string): Promise<SessionRef> {
    return this.#queue.run(() => this.#ensure(cwd))
  }

  /** A message that is sent right after this waits for it. */
  setOption(id: string, value: SessionOption['value']): Promise<void> {
    return this.#queue.run(async () => {
      await call('chat.setOption', { ...(await this.#ensure(this.#choices.cwd)), id, value })
    })
  }

  async #ensure(cwd: string): Promise<SessionRef> {
    const current = this.#current
    const held = current && (await freshState(current.ref))
    if (current?.cwd === cwd && held?.phase.kind === 'idle') return current.ref
    if (held) this.#options = held.options
    this.#current = undefined
    this.store.setState({ problem: undefined })
    try {
      const { machine, agent, like } = this.#choices
      const ref = await call('chat.prepare', { machine, agent, cwd, like, options: this.#options })
      this.#current = { ref, cwd }
      this.#update()
      return ref
    } catch (error) {
      this.store.setState({ problem: toProblem(error) })
      throw error
    }
  }

  #update(): void {
    const live = this.#current && useLiveStates.getState()[sessionKey(this.#current.ref)]
    if (!live?.fresh) return
    if (live.phase.kind === 'failed') this.store.setState({ problem: live.phase.problem })
    if (live.phase.kind !== 'idle') return
    this.#options = live.options
    this.store.setState({ offer: live })
  }
}

/** Asks the host, because the answer to a call can overtake the event that reports its effect. */
async function freshState(ref: SessionRef): Promise<LiveState | undefined> {
  return (await call('chat.states')).find((state) => state.fresh && sessionKey(state) === sessionKey(ref))
}
