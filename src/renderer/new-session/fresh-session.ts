/**
 * The unprompted session behind the new-session screen, which is there to show what the agent will use.
 *
 * It can be released or crash at any time, and a worktree needs another. Whichever session takes its place is first
 * given the options that were on screen, so a message never runs with others than the user saw. Another folder has
 * its own configuration, so only what the user picked is carried there.
 */
import { createStore } from 'zustand'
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
  readonly store = createStore<Shown>(() => ({}))
  readonly #agent: string
  readonly #picked = new Set<string>()
  #wanted: SessionOption[] = []
  #current?: { ref: SessionRef; cwd: string }
  /** Counts the folders that were shown. Work for an earlier one is dropped. */
  #showing = 0
  #work: Promise<unknown> = Promise.resolve()

  constructor(agent: string) {
    this.#agent = agent
  }

  /** Keeps `store` current for this folder, until the function that it gives is called. */
  show(cwd: string): () => void {
    this.#showing++
    this.#current = undefined
    this.#wanted = this.#wanted.filter(({ id }) => this.#picked.has(id))
    this.store.setState({}, true)
    // A failure shows through the store.
    this.in(cwd).catch(() => {})
    return useChannels.subscribe(() => this.#update())
  }

  /** A usable session in that folder: the one at hand, or else a new one. */
  in(cwd: string): Promise<SessionRef> {
    const showing = this.#showing
    const ready = this.#work.then(() => this.#ensure(cwd, showing))
    this.#work = ready.catch((error: unknown) => {
      if (showing === this.#showing) this.store.setState({ problem: toProblem(error) })
    })
    return ready
  }

  /** A message that is sent right after this waits for it. */
  setOption(cwd: string, id: string, value: SessionOption['value']): Promise<void> {
    this.#picked.add(id)
    const set = this.in(cwd).then((ref) => call('chat.setOption', { ...ref, id, value }))
    this.#work = Promise.allSettled([this.#work, set])
    return set
  }

  async #ensure(cwd: string, showing: number): Promise<SessionRef> {
    const current = this.#current
    const held = current && (await stateOf(current.ref))
    if (current?.cwd === cwd && held?.phase.kind === 'idle') return current.ref
    if (held?.options.length) this.#wanted = held.options
    this.#current = undefined
    this.store.setState({ problem: undefined })
    const ref = await call('chat.prepare', { agent: this.#agent, cwd })
    // The model goes first, since it decides which other options there are.
    const ordered = this.#wanted.toSorted((a, b) => Number(b.category === 'model') - Number(a.category === 'model'))
    for (const { id, value, category } of ordered) {
      const now = (await stateOf(ref))?.options.find((option) => option.id === id)
      // An option may have gone with another model. A mode has to be set, or else nothing is sent.
      if (now ? now.value !== value : category === 'mode') await call('chat.setOption', { ...ref, id, value })
    }
    if (showing === this.#showing) this.#current = { ref, cwd }
    this.#update()
    return ref
  }

  #update(): void {
    const channel = this.#current && useChannels.getState()[sessionKey(this.#current.ref)]
    if (channel?.phase.kind === 'failed') this.store.setState({ problem: channel.phase.problem })
    if (channel?.phase.kind !== 'idle') return
    this.#wanted = channel.options
    this.store.setState({ offer: channel })
  }
}

/** Asks the main process, because the answer to a call can overtake the event that reports its effect. */
async function stateOf(ref: SessionRef): Promise<ChannelState | undefined> {
  return (await call('chat.states')).find((state) => sessionKey(state) === sessionKey(ref))
}
