/**
 * What a session that is not connected comes back with.
 *
 * A log records options only with a prompt, so those that the user chose after the last one are known only here.
 * They are also stored as soon as they change, so that they outlast a crash, and no other writer loosens the mode.
 */
import type { Cursor } from '../../../shared/items'
import { rowOf } from '../../../shared/rows'
import { type SessionKey, type SessionRef, type SessionSetup, sessionKey } from '../../../shared/session'
import { isReply } from '../feed/prompts'
import type { LiveHost } from './live-sessions'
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
  readonly #host: LiveHost
  readonly #memories = new Map<SessionKey, Memory>()

  constructor(host: LiveHost) {
    this.#host = host
  }

  /** The session is connected, with these options. */
  note(ref: SessionRef, { mode, model, effort }: SessionSetup): void {
    const key = sessionKey(ref)
    const { models } = this.#host
    this.#memories.delete(key)
    this.#storeMode(ref, mode)
    const stored = models?.get(key)
    if (stored?.model !== model || stored?.effort !== effort) models?.set(key, { model, effort, at: Date.now() })
  }

  async add(ref: SessionRef, memory: Omit<Memory, 'logged'>): Promise<void> {
    const logged = this.#logged(ref).catch(() => undefined)
    this.#memories.set(sessionKey(ref), { ...memory, logged })
    const log = await logged
    const { model, effort } = memory.setup
    const isLogged = !log?.end || (await this.#hasRepliedSince(ref, this.#host.models?.get(sessionKey(ref))?.at))
    this.#host.models?.set(sessionKey(ref), isLogged ? undefined : { model, effort, at: memory.at })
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
    const { at, ...picked } = this.#host.models?.get(sessionKey(ref)) ?? {}
    const setup = at === undefined || (await this.#hasRepliedSince(ref, at)) ? now.setup : { ...now.setup, ...picked }
    // The log does not tell whether its mode is newer than the one that the user chose here.
    const chosen = this.#host.modes?.get(sessionKey(ref))
    if (chosen === undefined || chosen === loggedMode(setup)) return setup
    return { model: setup.model, effort: setup.effort, mode: safeMode(chosen, loggedMode(setup)) }
  }

  /** Whether a turn that began after that time has been answered, and so has logged its model. */
  async #hasRepliedSince(ref: SessionRef, since = 0): Promise<boolean> {
    const page = await this.#host.library.page(ref).catch(() => undefined)
    const rows = page?.items.flatMap((item) => rowOf(item) ?? []) ?? []
    const prompt = rows.slice(0, rows.findLastIndex(isReply) + 1).findLast(({ type }) => type === 'user') ?? rows[0]
    return (prompt?.at ?? 0) >= since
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
