/** A search on several machines, as one. A slow machine is waited for only briefly, and is then named. */
import type { HostEvents, ParsedInput } from '../../shared/ipc'
import { thisMachine } from '../../shared/session'

type Progress = HostEvents['search.progress']

const patienceMs = 1000
/** More than a machine lists. */
const mostResults = 250_000

interface Hosts {
  names(): string[]
  start(machine: string, search: ParsedInput<'search.start'>): Promise<void>
  stop(machine: string, id: number): Promise<void>
  tell(progress: Progress): void
}

interface Search {
  parts: Map<string, Omit<Progress, 'id' | 'results'> & { count: number }>
  unsearched: string[]
  timer?: NodeJS.Timeout
  isLate?: boolean
}

export class Searches {
  readonly #hosts: Hosts
  readonly #running = new Map<number, Search>()

  constructor(hosts: Hosts) {
    this.#hosts = hosts
  }

  /** It fails only as its first machine does. */
  start(request: ParsedInput<'search.start'>): Promise<void> {
    const { id, query } = request
    const only = query.session?.machine ?? query.machine
    const machines = only === undefined ? this.#hosts.names() : [only]
    const parts = new Map(machines.map((machine) => [machine, { searched: 0, total: 0, done: false, count: 0 }]))
    this.#running.set(id, { parts, unsearched: [] })
    const [first = thisMachine, ...others] = machines
    for (const machine of others) this.#hosts.start(machine, request).catch(() => this.lose(machine, id))
    return this.#hosts.start(first, request)
  }

  stop(id: number): void {
    const search = this.#running.get(id)
    this.#running.delete(id)
    clearTimeout(search?.timer)
    for (const machine of search?.parts.keys() ?? []) this.#hosts.stop(machine, id).catch(() => {})
  }

  take(machine: string, { id, results, searched, total, done, problem }: Progress): void {
    const search = this.#running.get(id)
    const earlier = search?.parts.get(machine)
    if (!search || !earlier || earlier.count > mostResults) return
    search.parts.set(machine, { searched, total, done, problem, count: earlier.count + results.length })
    if (done && machine === thisMachine && search.parts.size > 1) {
      search.timer ??= setTimeout(() => {
        search.isLate = true
        this.#tell(id, search)
      }, patienceMs)
    }
    this.#tell(id, search, results)
  }

  /** No more will come from there. */
  lose(machine: string, only?: number): void {
    for (const [id, search] of this.#running) {
      if ((only !== undefined && id !== only) || search.parts.get(machine)?.done !== false) continue
      search.parts.delete(machine)
      search.unsearched.push(machine)
      this.#tell(id, search)
    }
  }

  #tell(id: number, { parts, unsearched, isLate = false }: Search, results: Progress['results'] = []): void {
    const all = [...parts.values()]
    const sum = (field: 'searched' | 'total') => all.reduce((total, part) => total + part[field], 0)
    const unanswered = [...parts].flatMap(([machine, { done }]) => (done ? [] : machine))
    const done = unanswered.length === 0 || isLate
    const { problem } = all.find((part) => part.problem) ?? {}
    this.#hosts.tell({
      id,
      results,
      searched: sum('searched'),
      total: sum('total'),
      done,
      problem,
      unanswered,
      unsearched,
    })
  }
}
