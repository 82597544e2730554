/** What a Codex log says of its session. Its title is not in it, but in `session_index.jsonl`. */
import { type Fields, fields } from '../logs/json'
import type { Lines } from '../logs/lines'
import { headBytes, promptTitle } from '../logs/summary'
import { rowItems } from './rows'

export function isSubagent(header: Fields): boolean {
  const source = fields(header.source)
  return Boolean(header.parent_thread_id ?? source.subagent ?? source.internal)
}

/** Undefined when there is none, and empty when it has no words or lies too far in. */
export function firstPrompt(lines: Lines): string | undefined {
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    // The vendor's prompt is in rows of other types, which are passed over unparsed.
    if (/"type":"(response_item|session_meta|world_state|turn_context)"/.test(line.head)) continue
    if (line.row?.type !== 'event_msg') continue
    const around = { legacy: false, offset: line.start, image: () => undefined, compactionId: () => undefined }
    const items = rowItems(line.row, around)
    const title = promptTitle(items)
    if (title !== undefined) return title
    if (items.some((item) => item.type === 'event' && item.event.type === 'message')) return ''
  }
  return lines.size > headBytes ? '' : undefined
}

/** The settings of the latest turn. Those that Codex logs on loading a session are its defaults, not the user's. */
export function latestTurn(lines: Lines, reachBytes: number): Fields {
  for (const { row } of lines.containing('"turn_context"', lines.size, lines.size - reachBytes)) {
    if (row?.type === 'turn_context') return fields(row.payload)
  }
  return {}
}
