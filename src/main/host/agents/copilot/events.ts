/** A line of a Copilot log is one event: `{type, data, id, timestamp}`, with an `agentId` if it is a subagent's. */
import type { TokenCounts } from '../../../../shared/items'
import { type Fields, fields, number, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'

/** Most of a log's bytes are in events that show nothing, and need not be parsed. */
export function typeOf(line: Line): string | undefined {
  return /^\{"type":"([\w.]+)"/.exec(line.head)?.[1] ?? string(line.row?.type)
}

export function dataOf(line: Line | undefined): Fields {
  return fields(line?.row?.data)
}

/** Latest first, and without those of subagents. */
export function ownEvents(lines: Lines, type: string): IteratorObject<Line, undefined> {
  return lines.containing(type).filter((line) => typeOf(line) === type && !isOfSubagent(line.row))
}

export function isOfSubagent(row: Fields | undefined): boolean {
  return row?.agentId !== undefined || typeof fields(row?.data).parentToolCallId === 'string'
}

/** `inputTokens` has the cached tokens in it. */
export function tokensOf(usage: Fields): Required<TokenCounts> {
  const count = (key: string) => Math.max(0, number(usage[key]) ?? 0)
  const [cacheRead, cacheWrite] = [count('cacheReadTokens'), count('cacheWriteTokens')]
  return {
    input: Math.max(0, count('inputTokens') - cacheRead - cacheWrite),
    output: count('outputTokens'),
    cacheRead,
    cacheWrite,
  }
}
