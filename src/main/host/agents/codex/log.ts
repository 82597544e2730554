/** A Codex log as a conversation. It is a straight line, except for the turns that were undone. */
import { type HistoryItem, leftBranchId } from '../../../../shared/items'
import { type Log, skippedLine, type Thread } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { type Fields, fields, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { CallLines } from './call-lines'
import { Calls } from './calls'
import { keptMegabytes } from './packed'
import { type Lineage, rolloutAt } from './rollouts'
import { eventOf, rowItems } from './rows'
import { Rollbacks, turnsUndoneBy, type Undone, undoneId } from './undone'

/** What only the store can tell of a log. */
export interface Relations {
  /** The id of the rollout that this one took over its thread from. */
  predecessorOf(path: string): string | undefined
  /** Where a subagent's copy of its parent's history ends. */
  ownStart(lines: Lines): number
  firstPromptOf(sessionId: string): string | undefined
}

/** A compaction's item comes within this many rows of its summary. */
const compactionGap = 20

export function codexLog(lineage: Lineage, relations: Relations): Log {
  return { bytes: lineage.bytes, thread: (lines, end, undone) => threadOf(lines, lineage, relations, end, undone) }
}

function threadOf(lines: Lines, lineage: Lineage, relations: Relations, end: number, undone = 0): Thread {
  const { header, gaps } = lineage
  const legacy = isLegacy(lines, header)
  const rollbacks = legacy ? new Rollbacks(lines, end, undone) : undefined
  const callLines = new CallLines(lines)
  const calls = new Calls(callLines, legacy)
  const ownStart = relations.ownStart(lines)
  const isUndone = (line: Line): boolean => Boolean(rollbacks?.undoneAt(line.end))
  // The tokens of a turn that was undone were still spent.
  const shows = (line: Line): boolean =>
    !isUndone(line) || (line.bytes.includes('"token_count"') && eventOf(line.row).type === 'token_count')
  return {
    shows,
    showsElsewhere: (line) => line.start >= ownStart && (isUndone(line) || calls.showsAtResult(line)),
    stateAt: (offset) => rollbacks?.undoneAt(offset) ?? 0,
    continues: (offset) => !rollbacks?.undoneAt(offset),
    itemsOf(line, image) {
      if (line.start < ownStart || !shows(line)) return []
      if (gaps.some((gap) => line.start <= gap && gap < line.end)) {
        const values = { megabytes: keptMegabytes }
        return [eventItem(notice(`gap:${line.start}`, 'warning', { key: 'logs.middleLeftOut', values }))]
      }
      const row = callLines.rowOf(line)
      if (!row) return skippedLine(line)
      const id = line.start === 0 ? string(fields(header.history_base).thread_id) : undefined
      if (id) return [eventItem(notice('parent', 'warning', { key: 'logs.parentMissing', values: { id } }))]
      const left = undoneAt(line, row, lineage, relations)
      if (left) return undoneItems(left, row, relations)
      const events = calls.eventsOf(line, image)
      if (events) return events.map((event) => eventItem(event, time(row.timestamp)))
      const around = { legacy, offset: line.start, image, compactionId: () => compactionAfter(lines, line) }
      return rowItems(row, around).map((item) => calls.withReplaced(item, line))
    },
  }
}

function undoneAt({ start }: Line, row: Fields, { parts }: Lineage, relations: Relations): Undone | undefined {
  // The lineage may itself be a part of a longer one.
  const offset = start - (parts[0]?.start ?? 0)
  if (turnsUndoneBy(eventOf(row)) > 0) {
    const rolloutId = rolloutAt(parts.at(-1)?.path ?? '')?.rolloutId
    return rolloutId === undefined ? undefined : { rolloutId, how: 'rolled-back', offset }
  }
  const part = row.type === 'session_meta' ? parts.findLast((candidate) => candidate.start === start) : undefined
  const rolloutId = part && relations.predecessorOf(part.path)
  return rolloutId === undefined ? undefined : { rolloutId, how: 'reverted', offset }
}

function undoneItems(undone: Undone, row: Fields, relations: Relations): HistoryItem[] {
  const childSessionId = undoneId(undone)
  const id = leftBranchId(childSessionId)
  const count = turnsUndoneBy(eventOf(row))
  const mark = notice(id, 'info', count ? { key: 'logs.rolledBack', values: { count } } : { key: 'logs.otherBranch' })
  const title = relations.firstPromptOf(childSessionId) || '…'
  const opener = { type: 'tool_call', id, kind: 'other', title, status: 'completed', childSessionId } as const
  return [mark, opener].map((event) => eventItem(event, time(row.timestamp)))
}

/** Where the header is damaged, numbered rows mark the current format. */
function isLegacy(lines: Lines, header: Fields): boolean {
  if (header.id !== undefined) return header.history_mode !== 'paginated'
  const [, second] = lines.forwards()
  return second?.row?.ordinal === undefined
}

function compactionAfter(lines: Lines, summary: Line): string | undefined {
  let seen = 0
  for (const { row } of lines.forwards(summary.end)) {
    const item = fields(fields(row?.payload).item)
    if (item.type === 'ContextCompaction') return string(item.id)
    if (++seen > compactionGap) break
  }
  return undefined
}
