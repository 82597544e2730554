/** The merger for an agent whose wire tells all that happens. Its log only corrects what the wire got wrong. */
import type { FileDiff, HistoryItem, ToolCall } from '../../../shared/items'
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
  /** Failed patches from the log, each waiting for the wire to reach the row before it. */
  #unannounced: { item: HistoryItem; after: string }[] = []
  /** The log's latest reply in this turn that the wire has too, or will have. */
  #lastLogged?: string
  #turn = 0

  constructor(losesOutput = false) {
    this.#losesOutput = losesOutput
  }

  fromWire(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    if (!row || row.parent !== undefined) return [item]
    if (row.type === 'turn_result') {
      this.#turn++
      return [...this.#unannounced.splice(0).map((failure) => failure.item), item]
    }
    if (row.type === 'compaction') return [item, ...this.#pair(row, 'wire')]
    if (!isReply(row) || isLocalId(row.id)) return [item]
    if (row.type === 'tool_call' && row.continues && this.#wholeOutputs.has(row.id)) return []
    if (!this.#heard.has(row.id)) this.#unconfirmed.push({ id: row.id, types: new Set(), turn: this.#turn })
    this.#heard.add(row.id)
    this.#unconfirmed.findLast(({ id }) => id === row.id)?.types.add(row.type)
    const withdrawn = this.#logged.has(row.id) ? this.#withdrawBefore(row.id) : []
    const corrections = row.type === 'tool_call' && !row.continues ? this.#correct(row, 'wire') : []
    return [...withdrawn, item, ...corrections, ...this.#announce()]
  }

  fromLog(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    if (!row || row.parent !== undefined) return []
    if (row.type === 'compaction') return this.#pair(row, 'log')
    if (row.type === 'turn_result') this.#lastLogged = undefined
    if (!isReply(row)) return []
    if (this.#isUnannounced(row)) {
      if (this.#lastLogged === undefined) return [item]
      this.#unannounced.push({ item, after: this.#lastLogged })
      return this.#announce()
    }
    if (row.type !== 'tool_call' || (hasEnded(row) && row.kind !== 'plan')) this.#lastLogged = row.id
    this.#logged.add(row.id)
    if (this.#withdrawn.has(row.id)) return [item]
    return [...this.#withdrawBefore(row.id), ...(row.type === 'tool_call' ? this.#correct(row, 'log') : [])]
  }

  endTurn(): HistoryItem[] {
    return []
  }

  close(): void {}

  /** A wire that loses output also says nothing of a patch that does not fit its file. */
  #isUnannounced(row: Row): boolean {
    const isFailedEdit = row.type === 'tool_call' && row.kind === 'edit' && row.status === 'failed'
    return this.#losesOutput && isFailedEdit && !this.#heard.has(row.id)
  }

  #announce(): HistoryItem[] {
    const due = this.#unannounced.filter(({ after }) => this.#heard.has(after))
    if (due.length > 0) this.#unannounced = this.#unannounced.filter((failure) => !due.includes(failure))
    return due.map(({ item }) => item)
  }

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

  /** The log has a call's true diff, command and output, once both sources have ended it. */
  #correct(news: ToolCall, source: 'wire' | 'log'): HistoryItem[] {
    const { id, status, exitCode, command, paths } = news
    const output = source === 'log' && this.#losesOutput ? news.output : undefined
    const call = this.#calls.get(id) ?? {}
    const diffs = withOldTexts(news.diffs, call[source]?.diffs)
    call[source] = { ...call[source], ...known({ id, status, exitCode, command, diffs, paths, output }) }
    this.#calls.set(id, call)
    const { wire, log } = call
    if (!wire || !log || !hasEnded(log) || !hasEnded(wire) || (wire.command && wire.exitCode === undefined)) return []
    this.#calls.delete(id)
    const edit = log.diffs && { diffs: withOldTexts(log.diffs, wire.diffs), paths: log.paths }
    const run =
      this.#losesOutput && (wire.command ?? log.command)
        ? known({ command: log.command, paths: log.paths, output: log.output, exitCode: log.exitCode })
        : undefined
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

/** What a file held before it was written over is known only from the request to approve that. */
function withOldTexts(diffs: FileDiff[] | undefined, earlier: FileDiff[] = []): FileDiff[] | undefined {
  return diffs?.map((diff) => {
    if (diff.oldText !== null) return diff
    return earlier.find(({ path, newText }) => path === diff.path && newText === diff.newText) ?? diff
  })
}

function hasEnded({ status }: ToolCall): boolean {
  return status !== undefined && status !== 'pending' && status !== 'running'
}
