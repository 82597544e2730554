/**
 * The window follows one session's rows, facts and changes at a time, each with the calls and events of one family,
 * such as `inspector.*`. This keeps track of the machine that each family is on.
 */
import type { HostCallName, HostEvent } from '../../shared/ipc'
import type { Snapshot } from '../../shared/ipc/sessions'
import { thisMachine } from '../../shared/session'

type Call = (machine: string, name: HostCallName, input: unknown) => Promise<unknown>

/** The call that begins each, in place of the last, and the one that ends it. */
const families: Partial<Record<string, { begin: HostCallName; end: HostCallName }>> = {
  session: { begin: 'session.open', end: 'session.leave' },
  inspector: { begin: 'inspector.watch', end: 'inspector.leave' },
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
    // A machine that is offline follows nothing anyway.
    const leave = () => end && earlier && this.#call(earlier.machine, end, undefined).catch(() => {})
    if (name === end) {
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

  /** Begins each anew. Rows need a new snapshot, so the window is told to ask for one. */
  resume(machine: string): HostEvent[] {
    return [...this.#current.values()].flatMap(({ name, input, view = 0, ...current }) => {
      if (current.machine !== machine) return []
      if (name === 'session.open') return { name: 'session.stale' as const, payload: { view } }
      this.#call(machine, name, input).catch(() => {})
      return []
    })
  }
}
