/** The merger for an agent whose wire tells all that happens. Its log only corrects what the wire got wrong. */
import type { HistoryItem, ToolCall } from '../../../shared/items'
import { type CompactionRow, known, type Row, rowOf } from '../../../shared/rows'
import { isLocalId } from '../acp/ids'
import type { LiveMerger } from '../agents/adapter'
import { eventItem } from '../agents/logs/items'
import { isReply } from './prompts'

interface Reply {
  id: string
  types: Set<Row['type']>
  turn: number
}

export class WireFirst implements LiveMerger {
  readonly isBehind = false
  readonly #losesOutput: boolean
  /** What each source has said of a call that the other has yet to end. */
  readonly #calls = new Map<string, { wire?: ToolCall; log?: ToolCall }>()
  /** From the wire, in order, and not yet seen in the log. A reply's text and thinking can share an id. */
  readonly #unconfirmed: Reply[] = []
  readonly #heard = new Set<string>()
  readonly #logged = new Set<string>()
  /** The calls whose output is now the log's, which holds whatever the wire has yet to send. */
  readonly #wholeOutputs = new Set<string>()
  readonly #withdrawn = new Set<string>()
  /** The ids of the completed compactions, in each source's order. */
  readonly #compactions = { wire: [] as string[], log: [] as string[] }
  #turn = 0

  constructor(losesOutput = false) {
    this.#losesOutput = losesOutput
  }

  fromWire(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    if (!row || row.parent !== undefined) return [item]
    if (row.type === 'turn_result') this.#turn++
    if (row.type === 'compaction') return [item, ...this.#pair(row, 'wire')]
    if (!isReply(row) || isLocalId(row.id)) return [item]
    if (row.type === 'tool_call' && row.continues && this.#wholeOutputs.has(row.id)) return []
    if (!this.#heard.has(row.id)) this.#unconfirmed.push({ id: row.id, types: new Set(), turn: this.#turn })
    this.#heard.add(row.id)
    this.#unconfirmed.findLast(({ id }) => id === row.id)?.types.add(row.type)
    const withdrawn = this.#logged.has(row.id) ? this.#withdrawBefore(row.id) : []
    return [...withdrawn, item, ...(row.type === 'tool_call' && !row.continues ? this.#correct(row, 'wire') : [])]
  }

  fromLog(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    if (!row || row.parent !== undefined) return []
    if (row.type === 'compaction') return this.#pair(row, 'log')
    if (!isReply(row)) return []
    this.#logged.add(row.id)
    if (this.#withdrawn.has(row.id)) return [item]
    return [...this.#withdrawBefore(row.id), ...(row.type === 'tool_call' ? this.#correct(row, 'log') : [])]
  }

  endTurn(): HistoryItem[] {
    return []
  }

  close(): void {}

  /** Text that the log has passed over within a turn was abandoned, as when the model is asked again. */
  #withdrawBefore(id: string): HistoryItem[] {
    const passed = this.#unconfirmed.splice(0, this.#unconfirmed.findIndex((reply) => reply.id === id) + 1)
    const { turn } = passed.pop() ?? {}
    return passed
      .filter((reply) => reply.turn === turn && reply.types.has('message'))
      .flatMap((reply) => {
        this.#withdrawn.add(reply.id)
        const types = (['thought', 'message'] as const).filter((type) => reply.types.has(type))
        return types.map((type) => eventItem({ type, id: reply.id, text: '' }))
      })
  }

  /** The log has a call's true diff and output, once both sources have ended it. */
  #correct(news: ToolCall, source: 'wire' | 'log'): HistoryItem[] {
    const { id, status, exitCode, command, diffs, paths } = news
    const output = source === 'log' && this.#losesOutput ? news.output : undefined
    const call = this.#calls.get(id) ?? {}
    call[source] = { ...call[source], ...known({ id, status, exitCode, command, diffs, paths, output }) }
    this.#calls.set(id, call)
    const { wire, log } = call
    if (!wire || !log || !hasEnded(log) || !hasEnded(wire) || (wire.command && wire.exitCode === undefined)) return []
    this.#calls.delete(id)
    const edit = log.diffs && { diffs: log.diffs, paths: log.paths }
    const run = this.#losesOutput && wire.command ? { command: log.command, output: log.output } : undefined
    if (run?.output !== undefined) this.#wholeOutputs.add(id)
    return edit || run ? [eventItem({ type: 'tool_call', id, ...edit, ...run })] : []
  }

  /** The sources can give one compaction different ids, but they give them in the same order. */
  #pair({ id, status }: CompactionRow, source: 'wire' | 'log'): HistoryItem[] {
    const { wire, log, [source]: own } = this.#compactions
    if (status !== 'completed' || own.includes(id)) return []
    const index = own.push(id) - 1
    const [liveId, logId] = [wire[index], log[index]]
    if (liveId === undefined || logId === undefined) return []
    const row: CompactionRow = { type: 'compaction', id: liveId, logId }
    return [eventItem(row)]
  }
}

function hasEnded({ status }: ToolCall): boolean {
  return status !== undefined && status !== 'pending' && status !== 'running'
}
