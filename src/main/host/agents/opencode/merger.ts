/**
 * The rows of a turn that runs in Rejoin. OpenCode stores each change before its adapter tells of it, and the store
 * tells more, so the rows are the store's. The wire adds text as it streams, requests, and the end of the turn.
 */
import { type ChatStreamEvent, type FileDiff, type HistoryItem, textOf, type ToolCall } from '../../../../shared/items'
import { commandOf } from '../../../../shared/live'
import { known } from '../../../../shared/rows'
import type { LiveMerger, MergerContext } from '../adapter'
import { eventItem, notice } from '../logs/items'
import { wireId } from './tools'

type EventItem = Extract<HistoryItem, { type: 'event' }>

/** How much of a text each source has given, not counting blank space. */
interface Progress {
  heard: number
  logged: number
  /** The store's latest text, while the wire has added to it. */
  item?: EventItem
  isAhead?: boolean
}

class Turn {
  readonly command?: string
  readonly texts = new Map<string, Progress>()
  /** By the id that the wire has for them. */
  readonly calls = new Map<string, ToolCall>()
  /** What the user was shown when asked to allow an edit. */
  readonly previews = new Map<string, FileDiff[]>()
  /** When the user allowed a call. The store counts the wait for that as part of it. */
  readonly allowedAt = new Map<string, number | undefined>()
  readonly summaries = new Set<string>()
  result?: Extract<ChatStreamEvent, { type: 'turn_result' }>
  isLogged = false

  constructor(command: string | undefined) {
    this.command = command
  }

  text(id: string): Progress {
    const progress = this.texts.get(id) ?? { heard: 0, logged: 0 }
    this.texts.set(id, progress)
    return progress
  }
}

export class Merger implements LiveMerger {
  readonly isBehind = false
  readonly #hearSubagent: MergerContext['hearSubagent']
  /** What is stored between turns is another program's, and must not pass for Rejoin's own. */
  #turn?: Turn

  constructor({ hearSubagent }: MergerContext) {
    this.#hearSubagent = hearSubagent
  }

  fromWire(item: HistoryItem): HistoryItem[] {
    if (item.type === 'user') this.#turn = new Turn(commandOf(textOf(item.blocks)))
    const turn = this.#turn
    if (item.type === 'user' || item.parent !== undefined || !turn) return [item]
    const { event } = item
    switch (event.type) {
      case 'message_delta':
      case 'thought_delta': {
        const text = turn.text(event.id)
        text.heard += weightOf(event.text)
        text.isAhead ||= text.heard > text.logged
        return turn.summaries.has(event.id) || (text.item && !text.isAhead) ? [] : [item]
      }
      case 'tool_call':
        return [{ ...item, event: { type: 'tool_call', ...this.#callFromWire(turn, event) } }]
      case 'turn_result':
        return this.#finish(turn, item, event)
      default:
        return [item]
    }
  }

  fromLog(item: HistoryItem): HistoryItem[] {
    const turn = this.#turn
    if (!turn) return []
    turn.isLogged = true
    // A command's prompt is stored as the text that it stands for.
    if (item.type === 'user') return []
    const { event } = item
    switch (event.type) {
      case 'message':
      case 'thought':
        if (!event.text) return turn.text(event.id).heard > 0 ? [] : [item]
        Object.assign(turn.text(event.id), { logged: weightOf(event.text), item, isAhead: false })
        return [item]
      case 'tool_call':
        return [{ ...item, event: { type: 'tool_call', ...this.#callFromLog(turn, event) } }]
      case 'compaction':
        turn.summaries.add(event.id)
        return [item]
      case 'turn_result':
        turn.result = event
        return []
      default:
        return [item]
    }
  }

  endTurn(): HistoryItem[] {
    return []
  }

  close(): void {}

  #callFromWire({ calls, previews, allowedAt }: Turn, call: ToolCall): ToolCall {
    if (call.approval === 'allowed') allowedAt.set(call.id, call.startedAt)
    const logged = calls.get(call.id)
    if (!logged) return call
    const { id } = logged
    if (logged.endedAt !== undefined) return known({ id, approval: call.approval })
    if (call.diffs) previews.set(id, call.diffs)
    // The store calls it running while the user is asked, and for good if the adapter dies.
    const status =
      call.approval === 'asked' ? 'pending' : call.approval || call.status === 'cancelled' ? call.status : undefined
    return known({ id, approval: call.approval, diffs: call.diffs, status, startedAt: allowedAt.get(call.id) })
  }

  #callFromLog({ calls, previews, allowedAt }: Turn, call: ToolCall): ToolCall {
    const { id, childSessionId } = call
    // The adapter passes over the requests of a session that it has not opened, so a subagent would wait for ever.
    if (childSessionId && call.status === 'running' && calls.get(wireId(id))?.childSessionId !== childSessionId)
      this.#hearSubagent?.(childSessionId, call)
    calls.set(wireId(id), call)
    // What a file held before it was written over is known only from the request.
    const preview = previews.get(id)
    const keepsPreview = call.endedAt === undefined || (call.name === 'write' && preview?.[0]?.oldText)
    const startedAt = allowedAt.get(wireId(id)) ?? call.startedAt
    return known({ ...call, startedAt, diffs: (keepsPreview && preview) || call.diffs })
  }

  #finish(turn: Turn, item: EventItem, result: NonNullable<Turn['result']>): HistoryItem[] {
    this.#turn = undefined
    // The wire is ahead for good where the model was asked again after it had begun.
    const corrections = [...turn.texts.values()].flatMap((text) => (text.isAhead && text.item) || [])
    const isCompleted = result.stopReason === 'completed'
    // The adapter says nothing when it drops a command that it does not know.
    const sentence = { key: 'opencode.unknownCommand', values: { command: turn.command ?? '' } } as const
    const unknown =
      turn.command && isCompleted && !turn.isLogged ? [notice(`unknown:${result.id}`, 'warning', sentence)] : []
    const event = isCompleted && turn.result ? { ...turn.result, id: result.id } : result
    return [...corrections, ...unknown.map((each) => eventItem(each, item.at)), { ...item, event }]
  }
}

function weightOf(text: string): number {
  return text.replaceAll(/\s+/g, '').length
}
