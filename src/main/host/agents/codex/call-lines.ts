/** Finds the lines that belong to one call: the model's call, its result, and what finished for it. Each search is bounded. */
import type { ToolCall } from '../../../../shared/items'
import { type Fields, fields, number, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { isCall, scriptOf } from './model-calls'
import { handleIn, hasRun, threw } from './results'
import { eventOf, modelItemOf, rowItems } from './rows'
import { latestTurn } from './summary'

/** The model's call, or the result that it was given. */
export interface LoggedCall {
  id: string
  item: Fields
  line: Line
  at?: number
}

const reachBytes = 2 * 1024 * 1024
const tailBytes = 200
/** Neighbours are asked for again at once, so the latest rows are kept unless they are large. */
const kept = { rows: 32, bytes: 1024 * 1024 }

export class CallLines {
  readonly #lines: Lines
  readonly #rows = new Map<number, Fields | undefined>()

  constructor(lines: Lines) {
    this.#lines = lines
  }

  rowOf(line: Line): Fields | undefined {
    if (this.#rows.has(line.start)) return this.#rows.get(line.start)
    if (this.#rows.size >= kept.rows) this.#rows.clear()
    if (line.end - line.start < kept.bytes) this.#rows.set(line.start, line.row)
    return line.row
  }

  loggedAt(line: Line): LoggedCall | undefined {
    const row = this.rowOf(line)
    const item = modelItemOf(row)
    const isResult = item.type === 'function_call_output' || item.type === 'custom_tool_call_output'
    const id = isResult ? string(item.call_id) : isCall(item) ? string(item.call_id ?? item.id) : undefined
    return id === undefined ? undefined : { id, item, line, at: time(row?.timestamp) }
  }

  callOf(result: LoggedCall): LoggedCall | undefined {
    return this.#before(JSON.stringify(result.id), result).find(({ id, item }) => id === result.id && isCall(item))
  }

  resultOf(call: LoggedCall): LoggedCall | undefined {
    const line = this.#after(call).find(({ bytes }) => bytes.includes(call.id) && bytes.includes('_call_output"'))
    return line && this.loggedAt(line)
  }

  /** The calls whose results gave the model this handle, latest first. */
  callsHandled(handle: string, poll: LoggedCall): IteratorObject<LoggedCall> {
    return this.#before(handle, poll).flatMap((result) => {
      const call = handleIn(result.item.output) === handle ? this.callOf(result) : undefined
      return call ? [call] : []
    })
  }

  /** The latest script that had begun by then. */
  scriptAt(startedAt: number | undefined, line: Line): LoggedCall | undefined {
    return this.#before('"exec"', { line }).find(
      ({ item, at = 0 }) => scriptOf(item) !== undefined && at <= (startedAt ?? Infinity),
    )
  }

  folderOf({ line }: LoggedCall): string | undefined {
    return string(latestTurn(this.#lines, reachBytes, line.start).cwd)
  }

  /** Whether the call's item is the next, so that it needs no place kept. */
  finishesNext(call: LoggedCall): boolean {
    for (const line of this.#after(call)) {
      const event = eventOf(this.rowOf(line))
      if (event.type === 'item_completed') return isFor(call, event)
      if (this.loggedAt(line)) break
    }
    return false
  }

  /** What finished for a call, in the order of starting. After its result, only `awaited` commands are looked for. */
  finishedFor(call: LoggedCall, awaited = 0): ToolCall[] {
    const finished: ToolCall[] = []
    const isComplete = () => finished.filter(({ command, diffs }) => command ?? diffs).length >= awaited
    let result: LoggedCall | undefined
    let mayRunOn = false
    for (const line of this.#after(call)) {
      if (result && (threw(result.item.output) || isComplete())) break
      if (result && mayRunOn && !this.#startedBy(line, result.at)) continue
      const row = this.rowOf(line)
      const logged = this.loggedAt(line)
      if (logged?.id === call.id) [result, mayRunOn] = [logged, hasRun(logged.item.output)]
      else if (row && isFor(call, eventOf(row), result?.at)) finished.push(...callsOf(row, line))
      else if (eventOf(row).type === 'task_started') break
    }
    return finished.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
  }

  /** An item's times are at the end of its row, which need not be parsed for them. */
  #startedBy({ start, end }: Line, at = Infinity): boolean {
    const tail = this.#lines.read(Math.max(start, end - tailBytes), end).toString('latin1')
    return Number(/"started_at_ms": ?(\d+)/.exec(tail)?.[1]) <= at
  }

  #after({ line }: LoggedCall): IteratorObject<Line> {
    return this.#lines.forwards(line.end, Math.min(line.end + reachBytes, this.#lines.size))
  }

  #before(text: string, { line }: Pick<LoggedCall, 'line'>): IteratorObject<LoggedCall> {
    return this.#lines.containing(text, line.start, line.start - reachBytes).flatMap((earlier) => {
      const logged = this.loggedAt(earlier)
      return logged ? [logged] : []
    })
  }
}

/** Nothing names the script that made a call, but it started while the script ran. */
function isFor(call: LoggedCall, event: Fields, until = Infinity): boolean {
  const id = string(fields(event.item).id ?? event.call_id)
  if (scriptOf(call.item) === undefined) return id === call.id
  const startedAt = number(event.started_at_ms)
  const inTime = startedAt === undefined || (startedAt >= (call.at ?? 0) && startedAt <= until)
  return inTime && id !== undefined && id.startsWith('exec-')
}

function callsOf(row: Fields, line: Line): ToolCall[] {
  const items = rowItems(row, {
    legacy: false,
    offset: line.start,
    image: () => undefined,
    compactionId: () => undefined,
  })
  return items.flatMap((item) => (item.type === 'event' && item.event.type === 'tool_call' ? item.event : []))
}
