/** What a Codex log says of its session. Its title is not in it, but in `session_index.jsonl`. */
import { known } from '../../../../shared/rows'
import type { SessionSetup } from '../../../../shared/session'
import { type Fields, fields, string } from '../logs/json'
import type { Lines } from '../logs/lines'
import { headBytes, promptTitle } from '../logs/summary'
import { rowItems } from './rows'

const setupReachBytes = 64 * 1024 * 1024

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
export function latestTurn(lines: Lines, reachBytes = setupReachBytes): Fields {
  for (const { row } of lines.containing('"turn_context"', lines.size, lines.size - reachBytes)) {
    if (row?.type === 'turn_context') return fields(row.payload)
  }
  return {}
}

export function setupOf(turn: Fields): SessionSetup {
  return known({ model: string(turn.model), effort: string(turn.effort), mode: modeOf(turn) })
}

/** Undefined unless one of the adapter's modes allows no more than the turn had. */
function modeOf({ sandbox_policy, approval_policy, approvals_reviewer }: Fields): string | undefined {
  const sandbox = fields(sandbox_policy).type ?? fields(sandbox_policy).mode
  if (sandbox === 'read-only') return 'read-only'
  if (sandbox === 'danger-full-access') return approval_policy === 'never' ? 'agent-full-access' : undefined
  if (sandbox !== 'workspace-write' || approval_policy !== 'on-request') return undefined
  return approvals_reviewer === 'auto_review' ? 'agent' : 'workspace-write'
}
