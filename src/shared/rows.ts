/**
 * What one item means as a row, and how two rows with one id become one.
 * `combine` is associative, which is why pages can be folded apart and joined later.
 */
import type { ChatStreamEvent, Compaction, HistoryItem, Placement, PromptBlock, ToolCall } from './items'

export type RowId = `${Row['type']}:${string}`

type EventOf<T extends ChatStreamEvent['type']> = Extract<ChatStreamEvent, { type: T }>

/** The row's text or output continues that of an earlier row with its id. */
interface Continuing {
  continues?: boolean
}

/** A live row can have another id in the log. */
interface Logged {
  logId?: string
}

export type UserRow = Placement & Logged & { type: 'user'; id: string; blocks: PromptBlock[] }
export type TextRow = Placement & Continuing & { type: 'message' | 'thought'; id: string; text: string }
export type ToolRow = Placement & Continuing & ToolCall & { type: 'tool_call' }
export type CompactionRow = Placement & Logged & Compaction & { type: 'compaction' }
export type TurnResultRow = Placement & EventOf<'turn_result'>
export type NoticeRow = Placement & EventOf<'notice'>
export type InjectedRow = Placement & EventOf<'injected'>

export type Row = UserRow | TextRow | ToolRow | CompactionRow | TurnResultRow | NoticeRow | InjectedRow

export function rowId(row: Pick<Row, 'type' | 'id'>): RowId {
  return `${row.type}:${row.id}`
}

/** The id by which search and the Context tab, which read the log, know a row. */
export function loggedRowId(row: Row): RowId {
  return rowId({ type: row.type, id: ('logId' in row && row.logId) || row.id })
}

/** It has no result yet, and may never get one. */
export function isOpenCall({ status }: Pick<ToolCall, 'status'>): boolean {
  return status === 'pending' || status === 'running'
}

/** Undefined for items that describe the session and have no row. */
export function rowOf(item: HistoryItem): Row | undefined {
  if (item.type === 'user') return item
  const { event, at, parent } = item
  const placement = known({ at, parent })
  switch (event.type) {
    case 'plan':
    case 'usage':
      return undefined
    case 'message_delta':
      return { ...placement, ...event, type: 'message', continues: true }
    case 'thought_delta':
      return { ...placement, ...event, type: 'thought', continues: true }
    case 'tool_output_delta':
      return { ...placement, type: 'tool_call', id: event.id, output: event.text, continues: true }
    case 'message':
    case 'thought':
      return { ...placement, ...event, type: event.type, continues: false }
    case 'tool_call':
      return { ...placement, ...known(event), ...(event.output === undefined ? {} : { continues: false }) }
    default:
      return { ...placement, ...known(event) }
  }
}

/** Later fields win, except that a row keeps the time when it first appeared. */
export function combine(earlier: Row, later: Row): Row {
  const row = Object.assign({ ...earlier }, later)
  if (earlier.at !== undefined) row.at = earlier.at
  if (!('continues' in later && later.continues && 'continues' in earlier && 'continues' in row)) return row
  row.continues = earlier.continues
  if (row.type === 'tool_call') row.output = streamedText(earlier) + streamedText(later)
  else row.text = streamedText(earlier) + streamedText(later)
  return row
}

function streamedText(row: TextRow | ToolRow): string {
  return row.type === 'tool_call' ? (row.output ?? '') : row.text
}

/** A copy without undefined fields, which would otherwise erase known values when spread. */
export function known<T extends object>(fields: T): T {
  const copy = {} as T
  for (const key in fields) if (fields[key] !== undefined) copy[key] = fields[key]
  return copy
}
