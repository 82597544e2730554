/** Another machine's host, across any number of links. It keeps one open, and catches its listeners up on each. */
import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import type { CallOutput, Handlers, Host, HostCallName, HostEvent, HostListener, ParsedInput } from '../../shared/ipc'
import type { MachineState } from '../../shared/machines'
import { Failure, type Problem, toProblem } from '../../shared/problem'
import { type SessionKey, sessionKey } from '../../shared/session'
import type { Machine, Settings } from '../../shared/settings'
import { packageOf } from '../host/agents'
import { InstallJobs } from '../host/install/jobs'
import { Mirror } from '../mirror'
import type { Ask, Surroundings } from './attempt'
import { catchUp } from './catch-up'
import type { Link } from './link'

/** Only for someone who has another machine, and only once the window is up. */
const load = async () => ({ ...(await import('./attempt')), ...(await import('./link')) })

const retryMs = { first: 500, most: 60_000 }
/** These pass by themselves. After any other, trying again unasked would be of no use, or could lock the user out. */
const passing = new Set<Problem['key']>([
  'machines.unreachable',
  'machines.lost',
  'machines.silent',
  'machines.notInstalled',
  'machines.otherBusy',
  'machines.otherShared',
])
const most = { sessions: 200_000, live: 5000 }

export class RemoteHost implements Host {
  readonly events = new EventEmitter<{ state: [MachineState]; online: []; event: [HostEvent] }>()
  readonly mirror = new Mirror()
  state: MachineState = { kind: 'connecting' }
  readonly machine: Machine
  readonly #surroundings: Surroundings
  readonly #client = randomUUID()
  readonly #installs = new InstallJobs({
    packageOf,
    onProgress: (agent, progress) =>
      this.#publish({ name: 'install.progress', payload: { machine: this.machine.name, agent, ...progress } }),
    work: async (job) => (await import('./send-adapter')).sendAdapter(job, this, this.machine.name, this.#surroundings),
  })
  /** Calls that this computer carries out for it. */
  readonly #own: Partial<Handlers<HostCallName>> = {
    'install.start': ({ agent }) => this.#installs.start(agent),
    'install.cancel': ({ agent }) => this.#installs.cancel(agent),
  }
  #settings: Settings
  #link?: Link
  #instance?: string
  #current = new AbortController()
  #connecting: Promise<unknown> = Promise.resolve()
  #failures = 0
  #isRemoving = false
  #retry?: NodeJS.Timeout
  /** Sessions that were listed over an earlier link, and not yet over this one. */
  #unconfirmed = new Set<SessionKey>()

  constructor(machine: Machine, settings: Settings, surroundings: Surroundings) {
    this.machine = machine
    this.#settings = settings
    this.#surroundings = surroundings
    this.events.setMaxListeners(0)
  }

  /** Without `ask`, it fails as soon as ssh has a question. With `replace`, it ends a host of another version. */
  connect({ ask, replace }: { ask?: Ask; replace?: boolean } = {}): Promise<void> {
    const signal = this.#restart()
    if (ask || this.state.kind === 'online') this.#become({ kind: 'connecting' })
    const connecting = this.#connect(signal, ask, replace).catch((error: unknown) => {
      this.#lose(toProblem(error), signal)
      throw error
    })
    this.#connecting = connecting.catch(() => {})
    return connecting
  }

  /** Tries at once if it was going to anyway, and has a link show that it is alive. */
  wake(): void {
    if (this.state.kind === 'offline' && this.state.retries) this.connect().catch(() => {})
    else this.#link?.check()
  }

  close(): void {
    void this.#installs.cancelAll()
    this.#restart()
  }

  /** Takes away all that Rejoin has put there. */
  async remove(ask: Ask): Promise<void> {
    const { attempt, removeFrom } = await load()
    // A link that is open stays, in case this is refused. But a new one would put everything back.
    if (!this.#link) this.#restart()
    this.#isRemoving = true
    try {
      const options = { signal: new AbortController().signal, ask }
      await attempt(this.machine.name, this.#surroundings, options, (way) =>
        removeFrom(this.machine, this.#client, way),
      )
    } catch (error) {
      this.#isRemoving = false
      if (!this.#link) this.connect().catch(() => {})
      throw error
    }
  }

  configure(settings: Settings): Promise<void> | undefined {
    this.#settings = settings
    return this.#link?.call('host.configure', settings)
  }

  async call<Name extends HostCallName>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>> {
    const own = this.#own[name] as ((input: unknown) => Promise<CallOutput<Name>>) | undefined
    if (own) return own(input)
    // With its link, a host has ended all that it did for this window.
    if (!this.#link && /\.(leave|unwatch|cancel)$/.test(name)) return undefined as CallOutput<Name>
    if (this.state.kind === 'connecting') await this.#connecting
    const link = this.#link
    const machine = this.machine.name
    if (!link)
      throw new Failure({ key: 'machines.offline', values: { machine }, remedies: ['connect-machine'], machine })
    return link.call(name, input)
  }

  listen(listener: HostListener): () => void {
    this.events.on('event', listener)
    return () => void this.events.off('event', listener)
  }

  async #connect(signal: AbortSignal, ask?: Ask, replace?: boolean): Promise<void> {
    const { name } = this.machine
    const greeting = { client: this.#client, wish: replace ? 'replace' : 'join' } as const
    const onProgress = (bytes: { sent: number; total: number }) => this.#become({ kind: 'connecting', bytes })
    const { attempt, openLink } = await this.#surroundings.environment.then(load)
    const link = await attempt(name, this.#surroundings, { signal, ask, onProgress }, (way) =>
      openLink(this.machine, greeting, way),
    )
    void link.ended.then((problem) => this.#lose(problem, signal))
    // Events wait for the snapshots. One that is older is followed by the newer ones anyway.
    let early: HostEvent[] | undefined = []
    link.listen((event) => (early ? early.push(event) : this.#take(event)))
    link.call('host.configure', this.#settings).catch((error: unknown) => link.cut(toProblem(error)))
    const lost: Problem = { key: 'machines.hostEnded', values: { machine: name } }
    const events = await catchUp(link, this.mirror, link.instance === this.#instance ? undefined : lost)
    signal.throwIfAborted()
    this.#unconfirmed = new Set(this.mirror.sessions.keys())
    this.#instance = link.instance
    this.#link = link
    this.#failures = 0
    for (const event of [...events, ...early]) this.#take(event)
    early = undefined
    this.#become({ kind: 'online', home: link.home })
    this.events.emit('online')
  }

  #take(event: HostEvent): void {
    if (event.name === 'sessions.patch') {
      for (const session of event.payload.upserts) this.#unconfirmed.delete(sessionKey(session))
      if (event.payload.complete) {
        event.payload.removed = [...event.payload.removed, ...this.#unconfirmed]
        this.#unconfirmed.clear()
      }
    }
    const { sessions, states, presences } = this.mirror
    const more =
      event.name === 'sessions.patch' ? event.payload.upserts.filter((one) => !sessions.has(sessionKey(one))) : []
    if (sessions.size + more.length > most.sessions || states.size + presences.size > most.live) {
      throw new Failure({ key: 'machines.tooMany', values: { machine: this.machine.name } })
    }
    this.#publish(event)
  }

  #publish(event: HostEvent): void {
    this.mirror.take(event)
    this.events.emit('event', event)
  }

  #lose(problem: Problem, signal: AbortSignal): void {
    if (signal.aborted) return
    this.#restart()
    const retries = passing.has(problem.key) && !this.#isRemoving
    this.#become({ kind: 'offline', problem, retries })
    const waitMs = Math.min(retryMs.first * 2 ** this.#failures++, retryMs.most)
    if (retries) this.#retry = setTimeout(() => void this.connect().catch(() => {}), waitMs)
  }

  /** Ends the link or the try that there is. What the sessions there are doing is then unknown. */
  #restart(): AbortSignal {
    clearTimeout(this.#retry)
    this.#current.abort(new Failure({ key: 'machines.cancelled' }))
    this.#link = undefined
    const payload = Array.from(this.mirror.presences.keys(), (key) => ({ key }))
    if (payload.length > 0) this.#publish({ name: 'presence.changed', payload })
    return (this.#current = new AbortController()).signal
  }

  #become(state: MachineState): void {
    this.events.emit('state', (this.state = state))
  }
}
