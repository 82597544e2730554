/**
 * What is still known of the sessions that were let go in this run.
 * A log records options only with a prompt, so a mode that the user tightened after the last one is known only here.
 */
import type { Cursor } from '../../shared/items'
import { type SessionKey, type SessionRef, type SessionSetup, sessionKey } from '../../shared/session'
import type { Library } from '../library/library'

interface Logged {
  end?: Cursor
  setup: SessionSetup
}

interface Memory {
  at: number
  /** An agent that cannot list has no other record of where a session ran. */
  cwd: string
  setup: SessionSetup
  logged: Promise<Logged | undefined>
}

export class Released {
  readonly #library: Library
  readonly #memories = new Map<SessionKey, Memory>()

  constructor(library: Library) {
    this.#library = library
  }

  add(ref: SessionRef, memory: Omit<Memory, 'logged'>): void {
    const logged = this.#logged(ref).catch(() => undefined)
    this.#memories.set(sessionKey(ref), { ...memory, logged })
  }

  get(ref: SessionRef): Pick<Memory, 'at' | 'cwd'> | undefined {
    return this.#memories.get(sessionKey(ref))
  }

  /** What a session that is not attached comes back with. */
  async setup(ref: SessionRef): Promise<SessionSetup> {
    const memory = this.#memories.get(sessionKey(ref))
    const [now, then] = await Promise.all([this.#logged(ref), memory?.logged])
    if (!memory || !then) return now.setup
    if (now.end === then.end) return memory.setup
    // The log has grown, but does not tell whether its mode is newer than the one that the user chose here.
    const unclear = now.setup.mode === then.setup.mode && now.setup.mode !== memory.setup.mode
    return unclear ? { ...now.setup, mode: undefined } : now.setup
  }

  async #logged(ref: SessionRef): Promise<Logged> {
    // A log that Rejoin cannot read may still be one that its agent can.
    const end = await this.#library.end(ref).catch(() => undefined)
    return { end, setup: end === undefined ? {} : await this.#library.setup(ref) }
  }
}
