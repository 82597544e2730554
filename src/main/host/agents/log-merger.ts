/**
 * The merger for an agent whose wire streams text without ids and says little of its calls, while its log has every
 * step whole. Either can be ahead of the other.
 *
 * - Text comes from the wire, and is known in the log by its words. It then takes the log's id and its place under a
 *   subagent. What the log has after a text waits until the wire has sent that text, so that the order is the log's.
 * - A call has one id in both. The wire tells how it is going, and the log what it is and what came of it.
 */
import { randomUUID } from 'node:crypto'
import type { HistoryItem, ToolCall } from '../../../shared/items'
import { known, type Row, rowId, rowOf, type TextRow, type ToolRow, type TurnResultRow } from '../../../shared/rows'
import type { LiveMerger } from './adapter'
import { eventItem } from './logs/items'

type Draft = Pick<TextRow, 'type' | 'id' | 'text'>

/** What Copilot's wire puts before a remark of its own, which it sends as if the model had said it. */
const remark = /^(Info|Warning|Error): /

export class LogMerger implements LiveMerger {
  /** From the wire, and not yet seen in the log. */
  #drafts: Draft[] = []
  /** The draft that the next chunk continues. */
  #open?: Draft
  /** From the log, and held up by a text that the wire has yet to send. */
  readonly #waiting: Row[] = []
  readonly #loggedTexts = new Set<string>()
  /** What each source has said of the turn's calls. */
  readonly #calls = new Map<string, { wire?: ToolRow; log?: ToolRow }>()
  #results: { wire?: TurnResultRow; log?: TurnResultRow } = {}
  #turn?: { isCommand: boolean }

  get isBehind(): boolean {
    const { wire, log } = this.#results
    if (log || wire?.stopReason !== 'completed' || this.#turn?.isCommand) return false
    const isLastWord = this.#drafts.length > 0 && this.#drafts.at(-1) === this.#open
    return isLastWord || this.#calls.values().some((call) => !hasEnded(call.log))
  }

  fromWire(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    switch (row?.type) {
      case 'user':
        if (!this.#turn) this.#begin(row.blocks.some((block) => block.type === 'text' && block.text.startsWith('/')))
        return [item]
      case 'message':
      case 'thought':
        return [this.#extend(row), ...this.#release()]
      case 'tool_call': {
        this.#open = undefined
        const place = this.#waiting.findLastIndex(({ type, id }) => type === 'tool_call' && id === row.id)
        return [...this.#release(place + 1), this.#heardCall(row)]
      }
      case 'turn_result':
        this.#results.wire = row
        return []
      default:
        // The wire's tokens are those of a turn or a whole run, and the log's of one call.
        return item.type === 'event' && item.event.type === 'usage'
          ? [eventItem({ ...item.event, tokens: undefined })]
          : [item]
    }
  }

  fromLog(item: HistoryItem): HistoryItem[] {
    const row = rowOf(item)
    if (!row) return [item]
    if (row.type === 'user') return this.#turn ? [] : [item]
    if (row.type === 'turn_result' && row.parent === undefined) {
      this.#results.log = row
      return this.#turn ? [] : this.#withdraw(String(row.problem?.values?.cause ?? ''))
    }
    if (row.type === 'message' || row.type === 'thought') {
      if (this.#loggedTexts.has(rowId(row))) return []
      this.#loggedTexts.add(rowId(row))
    }
    this.#waiting.push(row)
    return this.#release(this.#turn ? 0 : Infinity)
  }

  endTurn(): HistoryItem[] {
    const rest = this.#release(Infinity)
    const { wire, log } = this.#results
    this.#turn = this.#open = undefined
    if (!wire) return rest
    // Copilot's wire ends every turn as if all had gone well.
    const { stopReason, problem } = wire.stopReason === 'completed' && log ? log : wire
    return [...rest, ...this.#withdraw(String(problem?.values?.cause ?? '')), itemOf({ ...wire, stopReason, problem })]
  }

  close(): void {}

  #begin(isCommand: boolean): void {
    this.#turn = { isCommand }
    this.#drafts = []
    this.#results = {}
    this.#loggedTexts.clear()
    for (const [id, { log }] of this.#calls) if (hasEnded(log)) this.#calls.delete(id)
  }

  #extend({ type, text, at }: TextRow): HistoryItem {
    if (this.#open?.type !== type || !this.#drafts.includes(this.#open)) {
      this.#open = { type, id: `draft-${randomUUID()}`, text: '' }
      this.#drafts.push(this.#open)
    }
    this.#open.text += text
    return eventItem({ type: `${type}_delta`, id: this.#open.id, text }, at)
  }

  /** Shows what waits, as far as it can be. The first `due` rows are shown also if the wire never had them. */
  #release(due = 0): HistoryItem[] {
    const items: HistoryItem[] = []
    for (let row; (row = this.#waiting[0]); due--) {
      const shown = row.type === 'message' || row.type === 'thought' ? this.#pair(row) : this.#logged(row)
      if (!shown && due <= 0) break
      items.push(...(shown ?? [itemOf(row)]))
      this.#waiting.shift()
    }
    return items
  }

  #logged(row: Row): HistoryItem[] {
    if (row.type === 'tool_call') return [this.#loggedCall(row)]
    return [...(row.type === 'notice' ? this.#withdraw(row.text ?? '') : []), itemOf(row)]
  }

  /** Before the text, a draft can hold an attempt that was given up. After it, the start of the next message. */
  #pair(logged: TextRow): HistoryItem[] | undefined {
    const words = essence(logged.text)
    const drafts = this.#drafts.filter(({ type, text }) => type === logged.type && text.length >= words.length)
    const draft = drafts.find(({ text }) => essence(text).includes(words))
    if (!draft) return undefined
    const end = draft.text.indexOf(logged.text)
    const rest = end < 0 ? '' : draft.text.slice(end + logged.text.length)
    this.#drafts = this.#drafts.filter((other) => other !== draft)
    const paired = { ...logged, id: draft.id, logId: logged.id }
    return [itemOf(paired), ...(rest.trim() ? [this.#extend({ ...draft, text: rest })] : [])]
  }

  /** Takes back a remark that the log has as a row of its own. */
  #withdraw(logged: string): HistoryItem[] {
    const repeats = this.#drafts.filter(
      ({ text }) => remark.test(text) && essence(text.replace(remark, '')) === essence(logged),
    )
    this.#drafts = this.#drafts.filter((draft) => !repeats.includes(draft))
    return repeats.map(({ type, id }) => eventItem({ type, id, text: '' }))
  }

  #heardCall(news: ToolRow): HistoryItem {
    const call = this.#callOf(news.id)
    const { wire, log } = call
    call.wire = { ...wire, ...news }
    const { type, id, at, approval, status, diffs, output, continues, startedAt, endedAt } = news
    if (hasEnded(log)) return itemOf({ type, id, at, approval })
    // A request can be about more than the call, such as the paths or the address that a command would reach.
    const asksMore = wire?.kind !== undefined && news.kind !== undefined && news.kind !== wire.kind
    if (asksMore) return itemOf({ ...news, kind: undefined })
    if (log?.kind) return itemOf({ type, id, at, approval, status, diffs, output, continues, startedAt, endedAt })
    const { command, paths } = call.wire
    return itemOf((command ?? paths) ? { ...news, title: undefined, input: undefined } : news)
  }

  #loggedCall(news: ToolRow): HistoryItem {
    const call = this.#callOf(news.id)
    const log = (call.log = { ...call.log, ...news })
    if (!call.wire) return itemOf(news)
    const times = { startedAt: undefined, approval: call.wire.approval ? undefined : log.approval }
    if (hasEnded(log)) return itemOf({ ...log, ...times })
    return itemOf({
      ...news,
      ...times,
      approval: undefined,
      status: undefined,
      diffs: call.wire.diffs ? undefined : news.diffs,
    })
  }

  #callOf(id: string): { wire?: ToolRow; log?: ToolRow } {
    const call = this.#calls.get(id) ?? {}
    this.#calls.set(id, call)
    return call
  }
}

function hasEnded(call: ToolCall | undefined): boolean {
  return call?.status !== undefined && call.status !== 'pending' && call.status !== 'running'
}

/** The two sources part and mark the same words differently. */
function essence(text: string): string {
  return text.replaceAll(/[\s*]+/g, '')
}

function itemOf(row: Row): HistoryItem {
  if (row.type === 'user') return row
  const { at, parent, continues, ...event } = { continues: false, ...row }
  if (event.type === 'tool_call' && continues)
    return eventItem({ type: 'tool_output_delta', id: event.id, text: event.output ?? '' }, at)
  return known({ ...eventItem(event, at), parent })
}
