/**
 * One transcript from a connected session's three sources. For each id the log beats the wire, which beats the tap.
 * A turn's result is the log's, which knows more ways to end. The wire's is shown only if the log stays silent.
 */
import type { ChatStreamEvent, HistoryItem } from '../../../../shared/items'
import type { MergerContext, LiveMerger } from '../adapter'
import { eventItem } from '../logs/items'
import { Attempts } from './attempts'
import { LiveCalls } from './live-calls'
import { listenToTap } from './tap'

type TurnResult = Extract<ChatStreamEvent, { type: 'turn_result' }>

export class Merger implements LiveMerger {
  readonly #attempts = new Attempts()
  readonly #calls = new LiveCalls()
  readonly #loggedMessages = new Set<string>()
  readonly #stopListening?: () => void
  /** The prompt in flight, and how each source says that it ended. */
  #turn?: { logged?: TurnResult; wire?: TurnResult }
  /** The id of a result that was shown from the wire, while the log's own is still to come. */
  #overdue?: string

  constructor({ sessionId, sidePipe, show, afterLog }: MergerContext) {
    this.#stopListening =
      sidePipe &&
      listenToTap(sidePipe, sessionId, (line) => {
        const inOrder = line.type === 'start' ? afterLog : show
        inOrder(() => this.#attempts.hear(line).map(now))
      })
  }

  get isBehind(): boolean {
    return this.#turn !== undefined && !this.#turn.logged
  }

  fromWire(item: HistoryItem): HistoryItem[] {
    if (item.type === 'user') {
      this.#turn = {}
      this.#overdue = undefined
      return [item]
    }
    const { event } = item
    switch (event.type) {
      case 'message':
      case 'thought':
      case 'message_delta':
      case 'thought_delta':
        return this.#loggedMessages.has(event.id) ? [] : [...this.#attempts.replaceWith(event.id).map(now), item]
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

  fromLog(item: HistoryItem): HistoryItem[] {
    if (item.type === 'user') return [item]
    const { event } = item
    switch (event.type) {
      case 'message':
      case 'thought':
        this.#loggedMessages.add(event.id)
        return [...this.#attempts.replaceWith(event.id).map(now), item]
      case 'tool_call':
        return [{ ...item, event: { ...this.#calls.fromLog(event), type: 'tool_call' } }]
      case 'turn_result': {
        const result = { ...event, id: this.#overdue ?? event.id }
        if (this.#turn) this.#turn.logged = result
        this.#overdue = undefined
        return [...this.#attempts.withdrawAll().map(now), { ...item, event: result }]
      }
      default:
        return [item]
    }
  }

  endTurn(): HistoryItem[] {
    const { wire, logged } = this.#turn ?? {}
    const events = this.#attempts.withdrawAll()
    this.#turn = undefined
    if (wire && !logged) {
      this.#overdue = wire.id
      events.push(wire)
    } else if (wire?.problem && logged?.stopReason === 'failed') {
      // The same failure, but worded with its next step.
      events.push({ ...logged, problem: wire.problem })
    }
    return events.map(now)
  }

  close(): void {
    this.#stopListening?.()
  }
}

function now(event: ChatStreamEvent): HistoryItem {
  return eventItem(event, Date.now())
}
