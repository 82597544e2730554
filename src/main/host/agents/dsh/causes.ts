/**
 * Facts that a dsh row leaves to the rows before it. Each is found by looking back from the row, and no further than
 * it can lie, so a row means the same on whichever page it is read.
 */
import { isPrompt } from './content'
import { number, fields, records, string, type Fields } from '../logs/json'
import type { LogRow } from './log'
import { describeLogged } from './tools'

/** The rows before one row, newest first. They are read from the log only as far as they are taken. */
export type Earlier = () => Iterable<LogRow>

function* inStep(earlier: Earlier): Generator<LogRow> {
  for (const row of earlier()) {
    if (row.type === 'step/start' || row.type === 'step/end' || row.type === 'turn/start') return
    yield row
  }
}

export function findCall(earlier: Earlier, callId: string): Fields | undefined {
  return inStep(earlier).find(({ type, data }) => type === 'tool/call' && data.callId === callId)?.data
}

export function findQuestion(earlier: Earlier, approvalId: unknown): Fields | undefined {
  return inStep(earlier).find(({ type, data }) => type === 'approval/asked' && data.id === approvalId)?.data
}

export function wasRejected(earlier: Earlier, callId: string): boolean {
  const rejected = new Set<unknown>()
  for (const { type, data } of inStep(earlier)) {
    if (type === 'approval/decided' && data.outcome === 'rejected') rejected.add(data.id)
    if (data.callId === callId) return type === 'approval/asked' && rejected.has(data.id)
  }
  return false
}

/**
 * The call that started a subagent. Calls overlap, so its label decides between those that are open, and among calls
 * with the same label the children come in the order of the calls.
 */
export function findParentCall(earlier: Earlier, label: unknown): string | undefined {
  const finished = new Set<unknown>()
  const open: Fields[] = []
  const namesakes: Fields[] = []
  let siblings = 0
  for (const { type, data } of inStep(earlier)) {
    if (type === 'tool/result') finished.add(fields(data.message).toolCallId)
    if (type === 'subagent/catalog' && data.label === label) siblings++
    if (type !== 'tool/call') continue
    const { kind, title } = describeLogged(data)
    if (kind === 'subagent' && title === label) namesakes.push(data)
    if (kind === 'subagent' && !finished.has(data.callId)) open.push(data)
  }
  const next = namesakes.at(-1 - siblings)
  return string((next && open.includes(next) ? next : open[0])?.callId)
}

/** What a hook said when it stopped the turn. */
export function findObjection(earlier: Earlier): string | undefined {
  const hook = inStep(earlier).find(({ type, data }) => type === 'hook/result' && data.decision === 'block')
  return string(hook?.data.stderrSummary)
}

/**
 * Prompts that an ending turn took from dsh's queues and never gave to the model, such as a blocked one. Only the row
 * that queued a prompt has its text, so the queue's edits are undone until that row is reached.
 */
export function findUndelivered(earlier: Earlier): { message: Fields; at?: number }[] {
  const found: { message: Fields; at?: number }[] = []
  let wanted: { queue: unknown; index: number }[] = []
  let claiming = true
  for (const { type, data, at } of earlier()) {
    if (/^(turn\/|step\/end|user\/message)/.test(type)) claiming = false
    if (type === 'agent/inbox/spliced') {
      const start = number(data.start) ?? 0
      const removed = number(data.removedCount) ?? 0
      const inserted = records(data.inserted)
      wanted = wanted.flatMap(({ queue, index }) => {
        if (queue !== data.target || index < start) return { queue, index }
        const message = inserted[index - start]
        if (!message) return { queue, index: index - inserted.length + removed }
        if (isPrompt(message)) found.unshift({ message, at })
        return []
      })
      const claimed = claiming && data.outcome === undefined ? Math.min(removed, maxClaimed) : 0
      for (let index = claimed; index-- > 0;) wanted.push({ queue: data.target, index: start + index })
    }
    if (!claiming && wanted.length === 0) break
  }
  return found
}

/** Keeps a damaged count from costing memory. */
const maxClaimed = 1000
