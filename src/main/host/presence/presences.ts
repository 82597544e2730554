/** What every live session is doing. Rejoin knows that of its own, and the library finds it out of all others. */
import { isDeepStrictEqual } from 'node:util'
import { isOpen, type LiveState, type OpenRequest } from '../../../shared/live'
import type { StopReason } from '../../../shared/items'
import {
  briefly,
  type Doing,
  doingIn,
  type Presence,
  type PresenceChange,
  restingStatus,
  type Status,
} from '../../../shared/presence'
import { oneLine } from '../../../shared/printable'
import { known } from '../../../shared/rows'
import { refOf, type SessionKey, sessionKey, type SessionRef } from '../../../shared/session'
import type { Library } from '../library/library'
import type { LiveSessions } from '../live/live-sessions'

/** While a reply streams, its line changes at most this often. */
const doingMs = 500

interface Own {
  state: LiveState
  presence?: Presence
  /** What `since` is counted from: a status, or one request. */
  cause?: string
  ended?: { outcome: StopReason; at: number }
  timer?: NodeJS.Timeout
}

export class Presences {
  readonly #library: Library
  readonly #liveSessions: LiveSessions
  readonly #changed: (changes: PresenceChange[]) => void
  readonly #own = new Map<SessionKey, Own>()
  /** The sessions whose holder is Rejoin's own adapter. */
  readonly #holding = new Set<SessionKey>()
  readonly #published = new Map<SessionKey, Presence>()
  #others = new Map<SessionKey, Presence>()

  constructor(library: Library, liveSessions: LiveSessions, changed: (changes: PresenceChange[]) => void) {
    this.#library = library
    this.#liveSessions = liveSessions
    this.#changed = changed
    library.watchPresences((presences) => this.#takeOthers(presences))
    liveSessions.events.on('state', (ref, state) => this.#take(sessionKey(ref), state))
    liveSessions.events.on('turnEnded', (ref, outcome) => {
      const own = this.#own.get(sessionKey(ref))
      if (own) own.ended = { outcome, at: Date.now() }
    })
    liveSessions.events.on('items', (ref) => this.#updateSoon(ref))
  }

  all(): Presence[] {
    return [...this.#published.values()]
  }

  #takeOthers(presences: Presence[]): void {
    const earlier = [...this.#others.keys()]
    this.#others = new Map(presences.map((presence) => [sessionKey(presence), presence]))
    this.#publish([...earlier, ...this.#others.keys()])
  }

  #take(key: SessionKey, state: LiveState | undefined): void {
    const earlier = this.#own.get(key)
    clearTimeout(earlier?.timer)
    if (state && !state.fresh && state.phase.kind !== 'closed') {
      const own = { ...earlier, state, timer: undefined }
      this.#own.set(key, { ...own, ...this.#describe(own) })
    } else this.#own.delete(key)
    // While connecting, a holder that was there before is going to refuse, and a new one is Rejoin's own adapter.
    const isRejoins = state?.phase.kind === 'connecting' && !state.fresh ? !this.#others.has(key) : isConnected(state)
    if (isRejoins) this.#holding.add(key)
    if (!isOpen(state) && isOpen(earlier?.state) && this.#holding.has(key)) void this.#letGo(key)
    this.#publish([key])
  }

  /** What the library saw last was Rejoin's own adapter, so it has to look again first. */
  async #letGo(key: SessionKey): Promise<void> {
    const presences = await this.#library.presences().catch(() => [...this.#others.values()])
    if (!isOpen(this.#own.get(key)?.state)) this.#holding.delete(key)
    this.#takeOthers(presences)
  }

  #updateSoon(ref: SessionRef): void {
    const key = sessionKey(ref)
    const own = this.#own.get(key)
    if (own) own.timer ??= setTimeout(() => this.#take(key, own.state), doingMs).unref()
  }

  #describe({ state, ended, presence, cause: earlier }: Own): Pick<Own, 'presence' | 'cause'> {
    const {
      phase,
      requests: [request],
    } = state
    const status = statusOf(state, ended?.outcome)
    const cause = request?.id ?? status
    const rests = phase.kind !== 'failed' && (status === 'idle' || status === 'failed')
    const since = rests ? (ended?.at ?? 0) : presence && cause === earlier ? presence.since : Date.now()
    const outcome = phase.kind === 'failed' ? 'failed' : rests ? ended?.outcome : undefined
    const rows = this.#liveSessions.record(state)?.rows() ?? []
    const doing = request
      ? askedIn(request)
      : phase.kind === 'failed'
        ? { problem: phase.problem }
        : doingIn(rows, status)
    return { cause, presence: known({ ...refOf(state), status, since, outcome, ...doing }) }
  }

  #publish(keys: SessionKey[]): void {
    const changes = [...new Set(keys)].flatMap((key): PresenceChange[] => {
      const own = this.#own.get(key)
      const presence = this.#holding.has(key) ? own?.presence : (this.#others.get(key) ?? own?.presence)
      if (isDeepStrictEqual(presence, this.#published.get(key))) return []
      if (presence) this.#published.set(key, presence)
      else this.#published.delete(key)
      return [{ key, presence }]
    })
    if (changes.length > 0) this.#changed(changes)
  }
}

function isConnected(state: LiveState | undefined): boolean {
  return state?.fresh === false && ['idle', 'working', 'stopping'].includes(state.phase.kind)
}

function statusOf({ phase, requests, messages }: LiveState, outcome: StopReason | undefined): Status {
  if (requests.length > 0) return 'waiting'
  if (phase.kind === 'failed') return 'failed'
  const isAboutTo = messages.some(({ status }) => status === 'due')
  return phase.kind === 'working' || phase.kind === 'stopping' || isAboutTo ? 'working' : restingStatus(outcome)
}

function askedIn(request: OpenRequest): Doing {
  return request.type === 'permission' ? { call: briefly(request.call) } : { words: oneLine(request.message, 120) }
}
