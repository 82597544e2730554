/** Routes calls to the host of their machine, and mirrors the hosts' sessions for the tray, notifications and quitting. */
import { EventEmitter } from 'node:events'
import type { LiveState } from '../../shared/live'
import type { CallOutput, Host, HostCallName, HostEvent, ParsedInput } from '../../shared/ipc'
import type { Presence } from '../../shared/presence'
import { Failure } from '../../shared/problem'
import { type SessionKey, type SessionSummary, sessionKey, thisMachine } from '../../shared/session'
import { applyChange } from '../../shared/state-change'

export class Machines {
  /** Each comes after the mirrors have taken it in. */
  readonly events = new EventEmitter<{ event: [HostEvent] }>()
  readonly sessions = new Map<SessionKey, SessionSummary>()
  readonly states = new Map<SessionKey, LiveState>()
  readonly presences = new Map<SessionKey, Presence>()
  readonly #hosts = new Map<string, Host>()

  add(machine: string, host: Host): void {
    this.#hosts.set(machine, host)
    host.listen((event) => {
      this.#mirror(event)
      this.events.emit('event', event)
    })
  }

  /** A call that names no machine is for this one. */
  async call<Name extends HostCallName>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>> {
    const { machine = thisMachine }: { machine?: string } = Object(input)
    const host = this.#hosts.get(machine)
    if (!host) throw new Failure({ key: 'desktop.unknownMachine', values: { machine } })
    return host.call(name, input)
  }

  #mirror({ name, payload }: HostEvent): void {
    if (name === 'sessions.patch') {
      for (const key of payload.removed) this.sessions.delete(key)
      for (const summary of payload.upserts) this.sessions.set(sessionKey(summary), summary)
    } else if (name === 'presence.changed') {
      for (const { key, presence } of payload) {
        if (presence) this.presences.set(key, presence)
        else this.presences.delete(key)
      }
    } else if (name === 'chat.changed') {
      const state = applyChange(this.states.get(payload.key), payload)
      if (state) this.states.set(payload.key, state)
      else this.states.delete(payload.key)
    }
  }
}
