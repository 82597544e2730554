/** What a Codex log says of its session. Its title is not in it, but in `session_index.jsonl`. */
import { oneLine } from '../../../../shared/printable'
import { type Fields, fields, string, time } from '../logs/json'
import type { Lines } from '../logs/lines'
import { headBytes, promptTitle } from '../logs/summary'
import { textOf } from './content'
import { eventOf, modelItemOf, rowItems } from './rows'

/** Each time that a session is loaded or closed, a few rows follow its last turn. */
const rowsAfterLastTurn = 200
const turnEvents = /^(task_started|task_complete|turn_started|turn_complete|turn_aborted|user_message|agent_message)$/

export function isSubagent(header: Fields): boolean {
  const source = fields(header.source)
  return Boolean(header.parent_thread_id ?? source.subagent ?? source.internal)
}

/** Undefined when there is none, and empty when it has no words or lies too far in. */
export function firstPrompt(lines: Lines): string | undefined {
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    // The vendor's prompt is in rows of other types, which are passed over unparsed.
    if (/"type":"(session_meta|world_state|turn_context)"/.test(line.head)) continue
    // A prompt from another session comes as the result of no call.
    if (/"type":"response_item"(?!,"payload":\{"type":"func)/.test(line.head)) continue
    if (!line.row) continue
    const goal = string(fields(eventOf(line.row).goal).objective)
    if (goal) return oneLine(goal)
    const around = { legacy: false, offset: line.start, image: () => undefined, compactionId: () => undefined }
    const items = rowItems(line.row, around)
    const title = promptTitle(items)
    if (title !== undefined) return title
    if (items.some((item) => item.type === 'event' && item.event.type === 'message')) return ''
  }
  return lines.size > headBytes ? '' : undefined
}

/** The oldest logs name their folder only to the model. */
export function folderToldToModel(lines: Lines): string | undefined {
  for (const { row } of lines.forwards(0, Math.min(lines.size, headBytes))) {
    const { role, content } = modelItemOf(row)
    const told = /^<environment_context>\s*(?:<cwd>(.*)<\/cwd>|Current working directory: (.*))/.exec(textOf(content))
    if (told || role === 'assistant') return told?.[1] ?? told?.[2]
  }
  return undefined
}

/** Codex also writes when it loads a session, and when closing one ends a command. The oldest logs have no times. */
export function lastTurnTime(lines: Lines): number | undefined {
  for (const { row } of lines.backwards().take(rowsAfterLastTurn)) {
    const { type, item } = eventOf(row)
    const { type: modelType, role = 'assistant' } = modelItemOf(row)
    const isOfTurn =
      turnEvents.test(string(type) ?? '') || fields(item).type === 'UserMessage' || (modelType && role === 'assistant')
    if (isOfTurn || row?.type === 'session_meta') return time(row?.timestamp)
  }
  return undefined
}

/** The settings of the latest turn. Those that Codex logs on loading a session are its defaults, not the user's. */
export function latestTurn(lines: Lines, reachBytes: number, end = lines.size): Fields {
  for (const { row } of lines.containing('"turn_context"', end, end - reachBytes)) {
    if (row?.type === 'turn_context') return fields(row.payload)
  }
  return {}
}
