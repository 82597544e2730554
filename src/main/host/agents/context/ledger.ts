/**
 * The running account of one log, the same for every agent: its messages, its model calls and its compactions.
 * The pass enters each row's items, and the agent's reader then enters what only it can tell from the row.
 */
import {
  cacheHit,
  type Cost,
  type CompactionFacts,
  type CompactionContent,
  isReply,
  type ModelCall,
  promptSize,
  type Savings,
} from '../../../../shared/inspector/facts'
import type { Compaction, Cursor, HistoryItem, TokenCounts } from '../../../../shared/items'
import { known, type RowId, rowId, rowOf } from '../../../../shared/rows'
import { RowIndex } from './row-index'

/** What the transcript makes of one row of a log. */
export interface Mapped {
  /** Its messages. */
  ids: RowId[]
  tokens?: TokenCounts
  /** The id of the compaction that it is part of. */
  compaction?: string
}

interface Compacted {
  originals: RowId[]
  title?: string
  /** For a log whose `compaction` item gives no size. */
  tokens?: number
  /** Of the call that wrote the summary. */
  usage?: TokenCounts
  /** The estimated size of what stands in for the originals. Without it, no saving is claimed. */
  keptTokens?: number
}

type CompactionRecord = Partial<Compacted> &
  Pick<CompactionFacts, 'id' | 'number' | 'turn' | 'afterCalls' | 'inherited'>

export class Ledger {
  readonly rows = new RowIndex()
  readonly #calls = new Map<string, ModelCall>()
  readonly #inheritedCalls = new Set<string>()
  readonly #compactionRows = new Map<string, Compaction>()
  readonly #compactions = new Map<string, CompactionRecord>()
  readonly #firstReplies = new Map<RowId, RowId>()
  readonly #forgotten: RowId[] = []
  #visible = new Set<RowId>()
  #compactionCount = 0
  #turn = 0
  #prompt?: RowId

  /** Enters the items of one row of the log. */
  note(items: readonly HistoryItem[], batch: Cursor | undefined): Mapped {
    const mapped: Mapped = { ids: [] }
    for (const item of items) {
      if (item.parent !== undefined) continue
      if (item.type === 'event' && item.event.type === 'usage') mapped.tokens ??= item.event.tokens
      const row = rowOf(item)
      if (!row || row.type === 'notice' || row.type === 'turn_result') continue
      const id = rowId(row)
      mapped.ids.push(id)
      const isNew = this.rows.add(row, batch)
      if (row.type === 'compaction') {
        mapped.compaction = row.id
        this.#noteCompaction(row)
      } else if (isNew) this.#noteMessage(id)
    }
    return mapped
  }

  /** A call that is entered again under its id counts once, with its latest figures. */
  call(id: string, tokens: TokenCounts, produced: readonly RowId[] = []): void {
    if (this.#inheritedCalls.has(id) || promptSize(tokens) + tokens.output === 0) return
    const earlier = this.#calls.get(id) ?? { turn: this.#turn, prompt: this.#prompt, row: undefined }
    const row = earlier.row ?? produced.find(isReply) ?? (earlier.prompt && this.#firstReplies.get(earlier.prompt))
    this.#calls.set(id, known({ ...earlier, ...tokens, row }))
  }

  /** `id` is that of a `compaction` item. Its originals stay visible until they are forgotten. */
  compact(id: string, compacted: Compacted): void {
    const number = this.#compactions.get(id)?.number ?? ++this.#compactionCount
    this.#compactions.set(id, { ...this.#placed(id), ...compacted, number })
  }

  /** Compacts all that the model sees, but for what `keeps` spares. The compaction takes its place, ahead of the rest. */
  compactAll(id: string, keeps: (row: RowId) => boolean, tokens?: number): void {
    const originals = [...this.#visible].filter((row) => !keeps(row))
    this.compact(id, { originals, tokens })
    this.forget(originals)
    this.#visible = new Set([rowId({ type: 'compaction', id }), ...this.#visible])
  }

  forget(ids: readonly RowId[]): void {
    for (const id of ids) {
      this.#visible.delete(id)
      this.#forgotten.push(id)
    }
  }

  /** All that was entered so far is a copy of the session that this one was forked from. */
  inheritAll(): void {
    for (const id of this.#calls.keys()) this.#inheritedCalls.add(id)
    this.#calls.clear()
    for (const compaction of this.#compactions.values()) Object.assign(compaction, { inherited: true, afterCalls: 0 })
  }

  calls(): ModelCall[] {
    return [...this.#calls.values()]
  }

  /** The list only grows. */
  forgotten(): RowId[] {
    return this.#forgotten
  }

  compactions(): CompactionFacts[] {
    return Array.from(this.#compactions.values(), ({ usage, originals: _, keptTokens: __, ...compaction }) => {
      const tokens = this.#sizeOf(compaction)
      const error = this.#compactionRows.get(compaction.id)?.error
      const summaryCall = usage && {
        tokens: usage,
        cacheHit: cacheHit(usage),
        paidAgain: usage.input > (tokens ?? Infinity),
      }
      return known({ ...compaction, tokens, error, summaryCall })
    })
  }

  content(id: string): CompactionContent {
    const originals = this.rows.excerpts(this.#compactions.get(id)?.originals ?? [])
    return known({ summary: this.#compactionRows.get(id)?.summary, originals })
  }

  cost(): Cost {
    const own = [...this.#compactions.values()].filter(({ inherited }) => !inherited)
    const calls = [...this.#calls.values(), ...own.flatMap(({ usage }) => usage ?? [])]
    const sum = (key: keyof TokenCounts) => calls.reduce((total, call) => total + (call[key] ?? 0), 0)
    const [input, output, cacheRead, cacheWrite] = [sum('input'), sum('output'), sum('cacheRead'), sum('cacheWrite')]
    return known({
      totals: { calls: calls.length, input, output, cacheRead, cacheWrite },
      inheritedCalls: this.#inheritedCalls.size,
      savings: this.#savings(own.filter(({ keptTokens }) => keptTokens !== undefined)),
    })
  }

  /** Replays each later call with the compacted spans put back. A span holds only the summary of a compaction within it. */
  #savings(compactions: CompactionRecord[]): Savings | undefined {
    if (compactions.length === 0) return undefined
    let [avoided, spent] = [0, 0]
    for (const compaction of compactions) {
      avoided +=
        ((this.#sizeOf(compaction) ?? 0) - (compaction.keptTokens ?? 0)) * (this.#calls.size - compaction.afterCalls)
      if (compaction.usage) spent += promptSize(compaction.usage) + compaction.usage.output
    }
    return { avoided, spent, net: avoided - spent }
  }

  #sizeOf({ id, tokens }: Pick<CompactionRecord, 'id' | 'tokens'>): number | undefined {
    return this.#compactionRows.get(id)?.tokens ?? tokens
  }

  #noteMessage(id: RowId): void {
    this.#visible.add(id)
    if (id.startsWith('user:')) {
      this.#prompt = id
      this.#turn++
    } else if (this.#prompt && isReply(id) && !this.#firstReplies.has(this.#prompt)) {
      this.#firstReplies.set(this.#prompt, id)
    }
  }

  #noteCompaction({ id, status, summary, tokens, error }: Compaction): void {
    this.#compactionRows.set(id, { ...this.#compactionRows.get(id), ...known({ id, summary, tokens, error }) })
    if (status === 'failed' && !this.#compactions.has(id)) this.#compactions.set(id, this.#placed(id))
  }

  #placed(id: string): CompactionRecord {
    return { id, turn: this.#turn, afterCalls: this.#calls.size }
  }
}
