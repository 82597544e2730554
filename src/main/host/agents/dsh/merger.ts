/**
 * One transcript from an attached session's three sources. For each id the log beats the wire, which beats the tap.
 *
 * - The log is read before anything else is shown, so that what only it has keeps its place.
 * - A prompt is shown as Rejoin sent it, and its copy in the log is dropped.
 * - A turn's result is the log's, which knows more ways to end. The wire's is shown only if the log stays silent.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { type ChatStreamEvent, type HistoryItem, type PromptBlock, textOf } from '../../../../shared/items'
import type { LiveContext, LiveMerger } from '../adapter'
import { eventItem } from '../logs/items'
import { type Fields, fields, number, string } from '../logs/json'
import { sessionsRoot } from './config'
import { Drafts } from './drafts'
import type { MappedRow } from './history'
import { LiveCalls } from './live-calls'
import { dshHome } from './paths'
import { Tail } from './tail'
import { listenToTap } from './tap'

type TurnResult = Extract<ChatStreamEvent, { type: 'turn_result' }>

/** dsh writes a batch within 200 ms of its first row. */
const milliseconds = { settle: 1000, settling: 10, working: 50, idle: 500 }

export class Merger implements LiveMerger {
  readonly #emit: LiveContext['emit']
  readonly #showMode: LiveContext['showMode']
  readonly #drafts = new Drafts()
  readonly #calls = new LiveCalls()
  readonly #loggedMessages = new Set<string>()
  /** Prompts that were sent and have not been seen in the log. */
  readonly #sent: PromptBlock[][] = []
  readonly #stopListening?: () => void
  readonly #ready: Promise<void>
  /** What the channel gave before the log was found. */
  #early: HistoryItem[] = []
  #tail?: Tail
  #timer?: NodeJS.Timeout
  #closed = false
  /** The prompt in flight, and how each source says that it ended. */
  #turn?: { logged?: TurnResult; wire?: TurnResult }
  #isOpenInLog = false
  /** The id of a result that was shown from the wire, while the log's own is still to come. */
  #overdue?: string

  constructor({ sessionId, env, position, sidePipe, emit, showMode }: LiveContext) {
    this.#emit = emit
    this.#showMode = showMode
    this.#stopListening = sidePipe && listenToTap(sidePipe, sessionId, (line) => this.#hear(line))
    this.#ready = sessionsRoot(dshHome(env)).then((root) => {
      this.#tail = new Tail(root, sessionId, position)
      this.take(this.#early.splice(0))
    })
  }

  take(items: HistoryItem[]): void {
    if (!this.#tail) return void this.#early.push(...items)
    this.#show([...this.#readLog(), ...items.flatMap((item) => this.#fromWire(item))])
    this.#schedule()
  }

  async settle(): Promise<void> {
    await this.#ready
    const turn = this.#turn
    const deadline = performance.now() + milliseconds.settle
    while (!this.#closed && turn && (!turn.logged || this.#isOpenInLog) && performance.now() < deadline) {
      await sleep(milliseconds.settling)
      this.take([])
    }
    this.#endTurn()
  }

  close(): void {
    this.take([])
    this.#endTurn()
    this.#closed = true
    this.#stopListening?.()
    clearTimeout(this.#timer)
  }

  #endTurn(): void {
    const { wire, logged } = this.#turn ?? {}
    const events = this.#drafts.endTurn()
    this.#turn = undefined
    if (wire && (!logged || this.#isOpenInLog)) {
      this.#overdue = wire.id
      events.push(wire)
    } else if (wire?.problem && logged?.stopReason === 'failed') {
      // The same failure, but worded with its next step.
      events.push({ ...logged, problem: wire.problem })
    }
    this.#show(events.map(now))
  }

  #hear(line: Fields): void {
    if (line.type === 'start') this.take([])
    this.#show(this.#drafts.hear(line).map(now))
  }

  #fromWire(item: HistoryItem): HistoryItem[] {
    if (item.type === 'user') {
      this.#sent.push(item.blocks)
      this.#turn = {}
      if (!this.#isOpenInLog) this.#overdue = undefined
      return [item]
    }
    const { event } = item
    switch (event.type) {
      case 'message':
      case 'thought':
      case 'message_delta':
      case 'thought_delta':
        return this.#loggedMessages.has(event.id) ? [] : [...this.#drafts.replaceWith(event.id).map(now), item]
      case 'tool_call': {
        const call = this.#calls.fromWire(event)
        return call ? [{ ...item, event: { ...call, type: 'tool_call' } }] : []
      }
      case 'turn_result':
        if (this.#turn) this.#turn.wire = event
        return this.#turn ? [] : [item]
      default:
        return [item]
    }
  }

  #readLog(): HistoryItem[] {
    const rows = this.#closed ? [] : (this.#tail?.read() ?? [])
    return rows.flatMap((row) => {
      if (row.type === 'turn/start' || row.type === 'turn/end') this.#isOpenInLog = row.type === 'turn/start'
      if (row.type === 'turn/start' && this.#turn) this.#overdue = undefined
      const mode = row.type === 'sandbox/mode' && string(fields(row.row?.data).mode)
      if (mode) this.#showMode(mode)
      return row.items.flatMap((item) => this.#fromLog(item, row))
    })
  }

  #fromLog(item: HistoryItem, { row }: MappedRow): HistoryItem[] {
    if (item.type === 'user') {
      const text = textOf(item.blocks)
      const index = this.#sent.findIndex((sent) => sent.every((block) => text.includes(textOf([block]).trim())))
      this.#sent.splice(0, index + 1)
      return index < 0 ? [item] : []
    }
    const { event } = item
    switch (event.type) {
      case 'message':
      case 'thought':
        this.#loggedMessages.add(event.id)
        return [...this.#drafts.replaceWith(event.id).map(now), item]
      case 'tool_call':
        return [{ ...item, event: { ...this.#calls.fromLog(event), type: 'tool_call' } }]
      case 'turn_result': {
        const result = { ...event, id: this.#overdue ?? event.id }
        if (this.#turn && this.#overdue === undefined) this.#turn.logged = result
        this.#overdue = undefined
        return [...this.#drafts.endTurn(number(fields(row?.data).turn)).map(now), { ...item, event: result }]
      }
      default:
        return [item]
    }
  }

  #show(items: HistoryItem[]): void {
    if (items.length > 0) this.#emit(items)
  }

  #schedule(): void {
    clearTimeout(this.#timer)
    if (this.#closed) return
    const wait = this.#turn || this.#isOpenInLog ? milliseconds.working : milliseconds.idle
    this.#timer = setTimeout(() => this.take([]), wait).unref()
  }
}

function now(event: ChatStreamEvent): HistoryItem {
  return eventItem(event, Date.now())
}
