/** The prose of the newest sessions, in memory only, within a fixed budget. What is here is known to be current. */
import type { HistoryItem } from '../../../../shared/items'
import type { LogFile, SessionStore } from '../../agents/store'
import { readConversation } from '../read-all'
import { isSameLog } from '../shelf'
import { Prose } from './prose'

const budgetBytes = 96 * 1024 * 1024
/** What a session costs beyond its text. */
const overheadBytes = 1024
/** A subagent can write on while its parent's log stands still, but not for this long. */
const settledMs = 6 * 60 * 60 * 1000

interface Cached {
  file: LogFile
  prose: Prose
  /** Subagents' logs that may still grow. */
  unsettled: LogFile[]
}

export class ProseCache {
  readonly #byPath = new Map<string, Cached>()
  #bytes = 0
  /** Logs that were last written at or before this time are known not to fit. */
  #cutoff = -Infinity

  /** `get` can still come up empty, when a subagent has written on. */
  has(file: LogFile): boolean {
    return isSameLog(file, this.#byPath.get(file.path)?.file)
  }

  async get(store: SessionStore, file: LogFile): Promise<Prose | undefined> {
    const cached = this.#byPath.get(file.path)
    if (!cached || !isSameLog(file, cached.file)) return undefined
    for (const child of cached.unsettled) {
      if (!isSameLog(child, await store.locate(child.sessionId, child.path))) return undefined
    }
    return cached.prose
  }

  hasRoomFor(file: LogFile): boolean {
    return file.modifiedAt > this.#cutoff
  }

  /** Reads the whole session, and keeps it if there is room. */
  async read(store: SessionStore, file: LogFile, signal: AbortSignal): Promise<Prose> {
    const { rows, children } = await readConversation(store, file, { keep: withoutOutput, signal })
    const prose = new Prose(rows)
    this.#delete(file.path)
    if (!this.hasRoomFor(file) || prose.bytes > budgetBytes / 4) return prose
    const unsettled = children.filter(({ modifiedAt }) => Date.now() - modifiedAt < settledMs)
    this.#byPath.set(file.path, { file, prose, unsettled })
    this.#bytes += prose.bytes + overheadBytes
    while (this.#bytes > budgetBytes) this.#evictOldest()
    return prose
  }

  #evictOldest(): void {
    const { file } = this.#byPath.values().reduce((a, b) => (b.file.modifiedAt < a.file.modifiedAt ? b : a))
    this.#cutoff = file.modifiedAt
    this.#delete(file.path)
  }

  #delete(path: string): void {
    const cached = this.#byPath.get(path)
    if (cached) this.#bytes -= cached.prose.bytes + overheadBytes
    this.#byPath.delete(path)
  }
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
