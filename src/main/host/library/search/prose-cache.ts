/** The prose of the newest sessions, in memory only, within a fixed budget. What is here is known to be current. */
import type { HistoryItem } from '../../../../shared/items'
import type { StoredSession } from '../../agents/source'
import { readConversation, type Reading, type Target } from '../read-all'
import { Prose } from './prose'

const budgetBytes = 96 * 1024 * 1024
/** What a session costs beyond its text. */
const overheadBytes = 1024
/** A subagent can write on while its parent's log stands still, but not for this long. */
const settledMs = 6 * 60 * 60 * 1000

interface Cached extends Target {
  prose: Prose
  /** Subagents' sessions that may still grow. */
  unsettled: StoredSession[]
}

export class ProseCache {
  readonly #cached = new Map<string, Cached>()
  #bytes = 0
  /** Sessions that were last written at or before this time are known not to fit. */
  #cutoff = -Infinity

  /** `get` can still come up empty, when a subagent has written on. */
  has(target: Target): boolean {
    return this.#current(target) !== undefined
  }

  async get(target: Target): Promise<Prose | undefined> {
    const cached = this.#current(target)
    for (const child of cached?.unsettled ?? []) {
      if (child.revision !== (await target.source.locate(child.sessionId, child))?.revision) return undefined
    }
    return cached?.prose
  }

  hasRoomFor(session: StoredSession): boolean {
    return session.modifiedAt > this.#cutoff
  }

  /** Reads the whole session, and keeps it if there is room. */
  async read({ agent, source, session }: Target, reading: Reading): Promise<Prose> {
    const { rows, children } = await readConversation(source, session, { ...reading, keep: withoutOutput })
    const prose = new Prose(rows)
    const key = keyOf({ agent, session })
    this.#delete(key)
    if (!this.hasRoomFor(session) || prose.bytes > budgetBytes / 4) return prose
    const unsettled = children.filter(({ modifiedAt }) => Date.now() - modifiedAt < settledMs)
    this.#cached.set(key, { agent, source, session, prose, unsettled })
    this.#bytes += prose.bytes + overheadBytes
    while (this.#bytes > budgetBytes) this.#evictOldest()
    return prose
  }

  #current(target: Target): Cached | undefined {
    const cached = this.#cached.get(keyOf(target))
    if (cached?.source.identity !== target.source.identity) return undefined
    return cached.session === target.session || cached.session.revision === target.session.revision ? cached : undefined
  }

  #evictOldest(): void {
    const oldest = this.#cached.values().reduce((a, b) => (b.session.modifiedAt < a.session.modifiedAt ? b : a))
    this.#cutoff = oldest.session.modifiedAt
    this.#delete(keyOf(oldest))
  }

  #delete(key: string): void {
    const cached = this.#cached.get(key)
    if (cached) this.#bytes -= cached.prose.bytes + overheadBytes
    this.#cached.delete(key)
  }
}

function keyOf({ agent, session }: Pick<Target, 'agent' | 'session'>): string {
  return `${agent}:${session.sessionId}`
}

/** Lets go of the bulk of a log while its other pages are read. */
function withoutOutput(items: HistoryItem[]): HistoryItem[] {
  return items.flatMap((item) => {
    if (item.type === 'user') return item
    const { event } = item
    if (event.type === 'message') return item
    if (event.type !== 'tool_call') return []
    const diffs = event.diffs?.map(({ path }) => ({ path, oldText: null, newText: null }))
    return { ...item, event: { ...event, output: undefined, input: undefined, images: undefined, diffs } }
  })
}
