/**
 * The unprompted session behind the new-session screen, which is there to show what the agent will use.
 *
 * It can be released or crash at any time, and a worktree needs another. Whichever session takes its place is first
 * given the options that were on screen, so a message never runs with others than the user saw.
 */
import { createStore, type StoreApi } from 'zustand'
import type { ChannelState, SessionOption } from '../../shared/channel'
import { type Problem, toProblem } from '../../shared/problem'
import { type SessionRef, sessionKey } from '../../shared/session'
import { useChannels } from '../app/channels'
import { call } from '../app/ipc'

interface Shown {
  /** The last state in which the session was usable. */
  offer?: ChannelState
  problem?: Problem
}

export class FreshSession {
  readonly store: StoreApi<Shown> = createStore(() => ({}))
  readonly #agent: string
  #ref?: SessionRef
  #cwd?: string
  #work: Promise<unknown> = Promise.resolve()

  constructor(agent: string) {
    this.#agent = agent
  }

  /** Keeps `store` current, until the function that it gives is called. */
  follow(): () => void {
    return useChannels.subscribe(() => this.#show())
  }

  /** A usable session in that folder: the one at hand, or else a new one. */
  in(cwd: string): Promise<SessionRef> {
    const ready = this.#work.then(() => this.#ensure(cwd))
    this.#work = ready.catch((error: unknown) => this.store.setState({ problem: toProblem(error) }))
    return ready
  }

  /** A message that is sent right after this waits for it. */
  setOption(cwd: string, id: string, value: SessionOption['value']): Promise<void> {
    const set = this.in(cwd).then((ref) => call('chat.setOption', { ...ref, id, value }))
    this.#work = Promise.allSettled([this.#work, set])
    return set
  }

  async #ensure(cwd: string): Promise<SessionRef> {
    if (this.#ref && this.#cwd === cwd && this.#channel(this.#ref)?.phase.kind === 'idle') return this.#ref
    this.#ref = undefined
    this.store.setState({ problem: undefined })
    const ref = await call('chat.prepare', { agent: this.#agent, cwd })
    // The model goes first, since it decides which other options there are.
    const seen = this.store.getState().offer?.options ?? []
    for (const { id, value } of seen.toSorted(
      (a, b) => Number(b.category === 'model') - Number(a.category === 'model'),
    )) {
      const now = this.#channel(ref)?.options.find((option) => option.id === id)
      if (now?.value !== value) await call('chat.setOption', { ...ref, id, value })
    }
    this.#ref = ref
    this.#cwd = cwd
    this.#show()
    return ref
  }

  #show(): void {
    const channel = this.#ref && this.#channel(this.#ref)
    if (channel?.phase.kind === 'failed') this.store.setState({ problem: channel.phase.problem })
    else if (channel?.phase.kind === 'idle') this.store.setState({ offer: channel })
  }

  #channel(ref: SessionRef): ChannelState | undefined {
    return useChannels.getState()[sessionKey(ref)]
  }
}
