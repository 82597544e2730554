/**
 * The window follows one session's rows, facts and changes at a time, each with the calls and events of one family,
 * such as `inspector.*`. This keeps track of the machine that each family is on.
 */
import type { HostCallName, HostEvent, ParsedInput } from '../../shared/ipc'
import type { Snapshot } from '../../shared/ipc/sessions'
import { thisMachine } from '../../shared/session'

type Call = (machine: string, name: HostCallName, input: unknown) => Promise<unknown>

/** The call that begins each, in place of the last, and the one that ends it. */
const families: Partial<Record<string, { begin: HostCallName; end: HostCallName }>> = {
  session: { begin: 'session.open', end: 'session.leave' },
  inspector: { begin: 'inspector.watch', end: 'inspector.leave' },
  review: { begin: 'review.watch', end: 'review.unwatch' },
}

const familyOf = (name: string) => name.slice(0, name.indexOf('.'))

export class Following {
  readonly #call: Call
  readonly #current = new Map<string, { machine: string; name: HostCallName; input: unknown; view?: number }>()

  constructor(call: Call) {
    this.#call = call
  }

  /** A call that names no machine goes where its family is, or else to this machine. */
  async call(name: HostCallName, input: unknown, named: string | undefined): Promise<unknown> {
    const family = familyOf(name)
    const { begin, end } = families[family] ?? {}
    const earlier = this.#current.get(family)
    const machine = named ?? earlier?.machine ?? thisMachine
    const leave = () => end && earlier && this.#call(earlier.machine, end, { machine: earlier.machine }).catch(() => {})
    if (name === end) {
      if (earlier?.machine !== machine) return undefined
      this.#current.delete(family)
      return leave()
    }
    if (name !== begin) return this.#call(machine, name, input)
    if (earlier?.machine !== machine) void leave()
    const current = { machine, name, input, view: undefined as number | undefined }
    this.#current.set(family, current)
    const answer = await this.#call(machine, name, input)
    if (name === 'session.open') current.view = (answer as Snapshot).view
    return answer
  }

  admits(machine: string, { name }: HostEvent): boolean {
    const family = familyOf(name)
    return !families[family] || this.#current.get(family)?.machine === machine
  }

  /** Begins each anew, and gives the events that have the window ask for what it has missed. */
  resume(machine: string): HostEvent[] {
    return [...this.#current.values()].flatMap(({ name, input, view = 0, ...current }): HostEvent[] => {
      if (current.machine !== machine) return []
      if (name === 'session.open') {
        return [
          { name: 'session.stale', payload: { view } },
          { name: 'undo.changed', payload: input as ParsedInput<typeof name> },
        ]
      }
      this.#call(machine, name, input).catch(() => {})
      return name === 'review.watch' ? [{ name: 'review.stale', payload: input as ParsedInput<typeof name> }] : []
    })
  }
}
