/**
 * What search keeps between queries, in memory only: a signature of every session that it has read, and the prose of the
 * newest, within a budget.
 */
import type { StoredSession } from '../../agents/source'
import type { Reading, Target } from '../read-all'
import { type Extract, extractOf, readVisible } from './extract'
import type { Passage } from './passages'
import { sizeOf } from './prose'
import type { Signature } from './signature'

const slabWords = 2 ** 16

export interface Kept extends Extract, Target {
  /** Its prose would not fit even in an empty memory. */
  isTooLong: boolean
}

export class Memory {
  readonly #budgetBytes: number
  /** By agent and id. */
  readonly #kept = new Map<string, Map<string, Kept>>()
  readonly #withProse = new Set<Kept>()
  readonly #unsettled = new Set<Kept>()
  #bytes = 0
  #slab = new Int32Array(0)
  /** The prose of sessions that were last written at or before this time is known not to fit. */
  #cutoff = -Infinity

  constructor(budgetBytes = 72 * 1024 * 1024) {
    this.#budgetBytes = budgetBytes
  }

  /** Forgets the sessions whose subagents have written on, which their own revision does not tell. It comes before `get`. */
  async catchUp(): Promise<void> {
    for (const kept of this.#unsettled) {
      for (const child of kept.unsettled) {
        const now = await kept.source.locate(child.sessionId, child).catch(() => undefined)
        if (now?.revision !== child.revision) this.#forget(kept)
      }
    }
  }

  /** What is kept of the session as it is now. */
  get({ agent, source, session }: Target): Kept | undefined {
    const kept = this.#kept.get(agent)?.get(session.sessionId)
    if (!kept || kept.session === session) return kept
    return kept.source.identity === source.identity && kept.session.revision === session.revision ? kept : undefined
  }

  /** Whether reading the session would add anything. */
  lacks(target: Target): boolean {
    const kept = this.get(target)
    return !kept || (!kept.prose && !kept.isTooLong && this.hasRoomFor(target.session))
  }

  hasRoomFor(session: StoredSession): boolean {
    return session.modifiedAt > this.#cutoff
  }

  /** Reads the whole session, and keeps what there is room for. */
  async read(target: Target, reading: Reading): Promise<Passage[]> {
    const visible = await readVisible(target, reading)
    this.keep(target, extractOf(visible, this.hasRoomFor(target.session)))
    return visible.passages
  }

  keep({ agent, source, session }: Target, extract: Extract): void {
    const own = this.#kept.get(agent) ?? new Map<string, Kept>()
    const isTooLong = extract.prose !== undefined && sizeOf(extract.prose) > this.#budgetBytes / 3
    const prose = isTooLong || !this.hasRoomFor(session) ? undefined : extract.prose
    const { signature, unsettled } = extract
    const kept: Kept = { agent, source, session, signature: this.#placed(signature), unsettled, prose, isTooLong }
    this.#forget(own.get(session.sessionId))
    this.#kept.set(agent, own.set(session.sessionId, kept))
    if (unsettled.length > 0) this.#unsettled.add(kept)
    if (!prose) return
    this.#withProse.add(kept)
    this.#bytes += sizeOf(prose)
    while (this.#bytes > this.#budgetBytes) {
      const oldest = this.#withProse.values().reduce((a, b) => (b.session.modifiedAt < a.session.modifiedAt ? b : a))
      this.#cutoff = oldest.session.modifiedAt
      this.#dropProse(oldest)
    }
  }

  /** Forgets the sessions that are gone. */
  keepOnly(targets: readonly Target[]): void {
    const wanted = new Set(targets.map((target) => this.get(target)))
    for (const own of this.#kept.values()) for (const kept of own.values()) if (!wanted.has(kept)) this.#forget(kept)
  }

  /** The signatures stay, being small and slow to make. */
  forgetProse(): void {
    for (const kept of this.#withProse) this.#dropProse(kept)
    this.#cutoff = -Infinity
  }

  /** Thousands of small blocks that last would each keep the memory around them from being given back. */
  #placed(signature: Signature): Signature {
    if (signature.length > slabWords / 8) return signature
    if (signature.length > this.#slab.length) this.#slab = new Int32Array(slabWords)
    const placed = this.#slab.subarray(0, signature.length)
    this.#slab = this.#slab.subarray(signature.length)
    placed.set(signature)
    return placed
  }

  #forget(kept: Kept | undefined): void {
    const own = kept && this.#kept.get(kept.agent)
    if (!kept || own?.get(kept.session.sessionId) !== kept) return
    own.delete(kept.session.sessionId)
    this.#unsettled.delete(kept)
    this.#dropProse(kept)
  }

  #dropProse(kept: Kept): void {
    if (!kept.prose) return
    this.#bytes -= sizeOf(kept.prose)
    this.#withProse.delete(kept)
    kept.prose = undefined
  }
}
