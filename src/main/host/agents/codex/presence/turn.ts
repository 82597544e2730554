/** What the end of a Codex log says of its latest turn. A request for approval is never logged, but the call before it is. */
import type { ToolCall } from '../../../../../shared/items'
import { type Fields, fields, time } from '../../logs/json'
import type { Lines } from '../../logs/lines'
import { describeCall, directCall, isCall, question, scriptOf } from '../model-calls'
import { isModel } from '../permissions/modes'
import { eventOf, modelItemOf } from '../rows'
import { callsIn, type ScriptCall } from '../script'
import { latestTurn } from '../summary'

/** A turn whose start is further back than this is taken to be open. */
const reachBytes = 16 * 1024 * 1024
const rowsInStep = 60

export interface Turn {
  isOpen: boolean
  /** When it began, if it is open. */
  at?: number
  unanswered?: Unanswered
}

/** A call that the user may have been asked about. */
export interface Unanswered {
  /** When the model made it. */
  at: number
  /** When its turn came, in a script of several. */
  since: number
  call: ToolCall
  /** A `command` shows as a process once it is allowed. Codex seldom asks about one that is not `escalated`. */
  kind: 'question' | 'patch' | 'command'
  escalated?: boolean
  /** How many commands are due to be running. */
  atOnce: number
}

export function turnOf(lines: Lines): Turn {
  const lastEvent = (text: string, floor: number) =>
    lines.containing(`"type":"${text}`, lines.size, floor).find(({ row }) => String(eventOf(row).type).startsWith(text))
  const edge = lastEvent('task_', lines.size - reachBytes)
  const isOver = edge ? eventOf(edge.row).type !== 'task_started' : lines.size <= reachBytes
  const start = edge?.start ?? lines.size - reachBytes
  if (isOver || (lastEvent('turn_aborted', start)?.start ?? -1) > start) return { isOpen: false }
  return { isOpen: true, at: time(edge?.row?.timestamp), unanswered: unansweredIn(lines, start) }
}

function unansweredIn(lines: Lines, start: number): Unanswered | undefined {
  const open = firstOpenCall(lines, start)
  if (!open) return undefined
  const { item, at, finished } = open
  const script = scriptOf(item)
  const steps = script === undefined ? [directCall(item)] : callsIn(script)
  const isCommand = (step: ScriptCall) => describeCall(step).command !== undefined
  const together = script?.includes('Promise.all') && steps.every(isCommand)
  const step = together ? (steps.find(isEscalated) ?? steps[0]) : steps[script === undefined ? 0 : finished.length]
  if (!step) return undefined
  const call = {
    id: `${String(item.call_id)}${script === undefined ? '' : `:${steps.indexOf(step)}`}`,
    ...describeCall(step),
  }
  const known = {
    at,
    call,
    since: (together ? undefined : finished[0]) ?? at,
    atOnce: together ? steps.length - finished.length : 1,
  }
  if (step.tool === question || step.tool === 'request_permissions') return { ...known, kind: 'question' }
  const { approval_policy: policy, approvals_reviewer: reviewer } = latestTurn(lines, reachBytes)
  if (policy === 'never' || isModel(reviewer)) return undefined
  if (isCommand(step)) return { ...known, kind: 'command', escalated: isEscalated(step) }
  return call.kind !== 'read' && (call.diffs ?? call.paths) ? { ...known, kind: 'patch' } : undefined
}

/** `finished` has the times of the commands and edits that have ended since, the latest first. */
function firstOpenCall(lines: Lines, start: number): { item: Fields; at: number; finished: number[] } | undefined {
  const answered = new Set<unknown>()
  const finished: number[] = []
  let first: ReturnType<typeof firstOpenCall>
  for (const { row, start: offset } of lines.backwards().take(rowsInStep)) {
    const item = modelItemOf(row)
    const at = time(row?.timestamp) ?? 0
    if (offset < start || answered.has(item.call_id)) break
    if (isCall(item)) first = { item, at, finished: [...finished] }
    else if (item.call_id !== undefined) answered.add(item.call_id)
    else if (/^(CommandExecution|FileChange)$/.test(String(fields(eventOf(row).item).type))) finished.push(at)
  }
  return first
}

function isEscalated({ input }: ScriptCall): boolean {
  return (fields(input).sandbox_permissions ?? 'use_default') !== 'use_default'
}
