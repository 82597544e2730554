/**
 * What a session that is not attached comes back with.
 *
 * A log records options only with a prompt, so those that the user chose after the last one are known only here.
 * The mode is also stored as soon as it changes, so that neither a crash nor another writer can loosen it again.
 */
import type { Cursor } from '../../../shared/items'
import { type SessionKey, type SessionRef, type SessionSetup, sessionKey } from '../../../shared/session'
import type { ChannelsHost } from './channels'
import { loggedMode, safeMode } from './setup'

interface Logged {
  end?: Cursor
  setup: SessionSetup
}

interface Memory {
  at: number
  /** An agent that cannot list has no other record of where a session ran. */
  cwd: string
  setup: SessionSetup
  /** The log as it was on release. */
  logged: Promise<Logged | undefined>
}

export class Released {
  readonly #host: ChannelsHost
  readonly #memories = new Map<SessionKey, Memory>()

  constructor(host: ChannelsHost) {
    this.#host = host
  }

  /** The session is attached, and in this mode. */
  note(ref: SessionRef, mode: string | undefined): void {
    this.#memories.delete(sessionKey(ref))
    this.#storeMode(ref, mode)
  }

  async add(ref: SessionRef, memory: Omit<Memory, 'logged'>): Promise<void> {
    const logged = this.#logged(ref).catch(() => undefined)
    this.#memories.set(sessionKey(ref), { ...memory, logged })
    const log = await logged
    const mode = log && loggedMode(log.setup)
    if (log && safeMode(memory.setup.mode, mode) === mode) this.#storeMode(ref, undefined)
  }

  get(ref: SessionRef): Pick<Memory, 'at' | 'cwd'> | undefined {
    return this.#memories.get(sessionKey(ref))
  }

  async setup(ref: SessionRef): Promise<SessionSetup> {
    const memory = this.#memories.get(sessionKey(ref))
    const [now, then] = await Promise.all([this.#logged(ref), memory?.logged])
    if (memory && then && now.end === then.end) return memory.setup
    // The log does not tell whether its mode is newer than the one that the user chose here.
    const chosen = this.#host.modes?.get(sessionKey(ref))
    if (chosen === undefined || chosen === loggedMode(now.setup)) return now.setup
    return { model: now.setup.model, effort: now.setup.effort, mode: safeMode(chosen, loggedMode(now.setup)) }
  }

  #storeMode(ref: SessionRef, mode: string | undefined): void {
    const { modes } = this.#host
    if (modes?.get(sessionKey(ref)) !== mode) modes?.set(sessionKey(ref), mode)
  }

  async #logged(ref: SessionRef): Promise<Logged> {
    const { library } = this.#host
    // A log that Rejoin cannot read may still be one that its agent can.
    const end = await library.end(ref).catch(() => undefined)
    return { end, setup: end === undefined ? {} : await library.setup(ref) }
  }
}
