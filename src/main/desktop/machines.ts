/** Routes calls to the host of their machine, and joins what the hosts tell into one list. */
import { EventEmitter } from 'node:events'
import type { CallOutput, Handlers, Host, HostCallName, HostEvent, ParsedInput } from '../../shared/ipc'
import type { LiveState } from '../../shared/live'
import { Failure, type Problem, settle } from '../../shared/problem'
import { type ListPatch, refOf, sessionKey, type SessionRef, thisMachine } from '../../shared/session'
import { changeOf } from '../../shared/state-change'
import { Mirror } from '../mirror'
import { Following } from './following'
import { Searches } from './searches'

export class Machines extends Mirror {
  /** Each comes after the mirror has taken it in. */
  readonly events = new EventEmitter<{ event: [HostEvent] }>()
  readonly #hosts = new Map<string, { host: Host; stop(): void }>()
  readonly #following = new Following((machine, name, input) => this.#callOn(machine, name, input as never))
  /** The list is complete once this machine's is, so that no other holds it up. */
  readonly #lists = new Map<string, Pick<ListPatch, 'hints' | 'complete'>>()

  readonly #searches = new Searches({
    names: () => [...this.#hosts.keys()],
    start: (machine, search) => this.#callOn(machine, 'search.start', search),
    stop: (machine, id) => this.#callOn(machine, 'search.stop', { id }),
    tell: (payload) => this.#publish({ name: 'search.progress', payload }),
  })

  /** Calls that are more than passed on. What the others have is at hand, and is never waited for. */
  readonly #everywhere: Partial<Handlers<HostCallName>> = {
    'sessions.list': async () => {
      const own = await this.#callOn(thisMachine, 'sessions.list', undefined)
      return this.#joined(thisMachine, { ...own, upserts: [...own.upserts, ...elsewhere(this.sessions)] })
    },
    'presence.list': async () => [
      ...(await this.#callOn(thisMachine, 'presence.list', undefined)),
      ...elsewhere(this.presences),
    ],
    'chat.states': async () => [
      ...(await this.#callOn(thisMachine, 'chat.states', undefined)),
      ...elsewhere(this.states),
    ],
    'search.prepare': () => this.#tellAll((machine) => this.#callOn(machine, 'search.prepare', undefined)),
    'search.start': (search) => this.#searches.start(search),
    'search.stop': ({ id }) => this.#searches.stop(id),
    // The window takes back the messages of a machine that has just been removed.
    'chat.withdraw': (message) =>
      this.#hosts.has(message.machine) && this.#callOn(message.machine, 'chat.withdraw', message),
    'sessions.refresh': () => this.#tellAll((machine) => this.#callOn(machine, 'sessions.refresh', undefined)),
    'sessions.visible': (refs) =>
      this.#tellAll(async (machine) => {
        const own = refs.filter((ref) => ref.machine === machine)
        if (own.length > 0) await this.#callOn(machine, 'sessions.visible', own)
      }),
  }

  add(machine: string, host: Host): void {
    const stop = host.listen((event) => {
      if (event.name === 'search.progress') return this.#searches.take(machine, event.payload)
      if (!this.#following.admits(machine, event)) return
      this.#publish(
        event.name === 'sessions.patch' ? { ...event, payload: this.#joined(machine, event.payload) } : event,
      )
    })
    this.#hosts.set(machine, { host, stop })
  }

  /** Takes the messages that wait there from its host, which would otherwise send them. It gives the states as they were. */
  async withdrawAll(machine: string): Promise<LiveState[]> {
    const states = [...this.states.values()].filter((state) => state.machine === machine)
    return Promise.all(
      states.map(async (state) => {
        const outcomes = await Promise.all(
          state.messages.map(({ id }) => settle(() => this.#callOn(machine, 'chat.withdraw', { ...refOf(state), id }))),
        )
        const problem: Problem = { key: 'machines.maybeSent', values: { machine } }
        const messages = state.messages.flatMap((message, index) => {
          const outcome = outcomes[index]
          return outcome && 'value' in outcome ? (outcome.value ? message : []) : { ...message, problem }
        })
        return { ...state, messages }
      }),
    )
  }

  /** The messages of `states` go back to their boxes. */
  remove(machine: string, states?: LiveState[]): void {
    this.#hosts.get(machine)?.stop()
    this.#hosts.delete(machine)
    this.unlinked(machine)
    const own = <Ref extends SessionRef>(all: Map<string, Ref>) =>
      [...all.values()].filter((ref) => ref.machine === machine)
    const removed = own(this.sessions).map(sessionKey)
    this.#publish({
      name: 'sessions.patch',
      payload: this.#joined(machine, { upserts: [], removed, hints: {}, complete: true }),
    })
    this.#publish({ name: 'presence.changed', payload: own(this.presences).map((ref) => ({ key: sessionKey(ref) })) })
    const revision = Number.MAX_SAFE_INTEGER - 1
    for (const state of states ?? own(this.states)) {
      const messages = state.messages.flatMap((one) =>
        one.status === 'sent' ? [] : { ...one, status: 'returned' as const },
      )
      this.#publish({
        name: 'chat.changed',
        payload: changeOf(sessionKey(state), undefined, { ...state, messages, revision }),
      })
    }
    for (const key of own(this.states).map(sessionKey)) {
      this.#publish({ name: 'chat.changed', payload: { type: 'removed', key, revision: revision + 1 } })
    }
  }

  unlinked(machine: string): void {
    this.#searches.lose(machine)
  }

  /** Its host has a new link, which follows nothing yet. */
  relinked(machine: string): void {
    for (const event of this.#following.resume(machine)) this.#publish(event)
  }

  async call<Name extends HostCallName>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>> {
    const everywhere = this.#everywhere[name] as ((input: unknown) => Promise<CallOutput<Name>>) | undefined
    if (everywhere) return everywhere(input)
    const { machine }: { machine?: string } = Object(input)
    return this.#following.call(name, input, machine) as Promise<CallOutput<Name>>
  }

  async #callOn<Name extends HostCallName>(
    machine: string,
    name: Name,
    input: ParsedInput<Name>,
  ): Promise<CallOutput<Name>> {
    const { host } = this.#hosts.get(machine) ?? {}
    if (!host) throw new Failure({ key: 'desktop.unknownMachine', values: { machine } })
    return host.call(name, input)
  }

  /** Waits only for this one. */
  #tellAll(tell: (machine: string) => Promise<void>): Promise<void> {
    for (const machine of this.#hosts.keys()) if (machine !== thisMachine) tell(machine).catch(() => {})
    return tell(thisMachine)
  }

  #joined(machine: string, patch: ListPatch): ListPatch {
    const where = machine === thisMachine ? '' : `@${machine}`
    const hints = Object.fromEntries(Object.entries(patch.hints).map(([agent, hint]) => [agent + where, hint]))
    this.#lists.set(machine, { hints, complete: patch.complete })
    const all = this.#lists.values().flatMap((list) => Object.entries(list.hints))
    return { ...patch, hints: Object.fromEntries(all), complete: this.#lists.get(thisMachine)?.complete ?? false }
  }

  #publish(event: HostEvent): void {
    this.take(event)
    this.events.emit('event', event)
  }
}

function elsewhere<Ref extends SessionRef>(all: Map<string, Ref>): Ref[] {
  return [...all.values()].filter(({ machine }) => machine !== thisMachine)
}
