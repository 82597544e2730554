/**
 * The title that Claude Code has stored for a session. It writes that again whenever it is about to leave the last
 * 64 KB. Versions before 2.1 wrote a `summary` instead, into the log of whichever session ran next, and named the
 * conversation by its last row.
 */
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openBytes } from '../logs/bytes'
import { entriesOf } from '../logs/files'
import { type Fields, string } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import { writtenBefore } from './version'

export const tailBytes = 64 * 1024
/** Older versions wrote a title once, so a log without one at its end is searched this far. */
const reachBytes = 1024 * 1024
/** Parts of the titles' keys. A search from the end is quickest when it is short and its last letter is rare. */
const titleMarks = { 'custom-title': 'customT', 'ai-title': '"aiT' }

/** By folder: the summaries that its logs start with, by the row that each names, as of the folder's last change. */
const leading = new Map<string, { changedAt: number; summaries: Map<unknown, string | undefined> }>()

/** The user's latest name for the session, or else the model's. */
export function storedTitle(lines: Lines, sessionId: string): string | undefined {
  let takenBack = false
  const tail = lines.size - tailBytes
  for (const [end, floor] of [
    [lines.size, tail],
    [tail + titleMarks['custom-title'].length, lines.size - reachBytes],
  ]) {
    const rowsOf = (type: keyof typeof titleMarks) =>
      lines
        .containing(titleMarks[type], end, floor)
        .map(({ row }) => row)
        .filter((row) => row?.type === type && (row.sessionId ?? sessionId) === sessionId)
    const custom: Fields | undefined = takenBack ? undefined : rowsOf('custom-title').next().value
    if (custom?.customTitle) return string(custom.customTitle)
    // An empty name takes the user's name back.
    takenBack ||= custom !== undefined
    const generated = rowsOf('ai-title').find((row) => string(row?.aiTitle))
    if (generated) return string(generated.aiTitle)
  }
  return undefined
}

/** The summary that names a row of this log. `last` is the log's last row of the tree. */
export function ownSummary(lines: Lines, path: string, last: Fields | undefined): string | undefined {
  // The search is slow, so it is spared the logs of versions that are known to write no summaries.
  const mayHaveAny = last?.version === undefined || writtenBefore(last, '2.1.97')
  const atEnd = mayHaveAny ? [...lines.containing('"summary"', lines.size, lines.size - tailBytes)] : []
  const holds = (uuid: unknown) =>
    typeof uuid === 'string' &&
    lines.containing(`"${uuid}"`, lines.size, lines.size - reachBytes).some(({ row }) => row?.uuid === uuid)
  const inLog = [
    ...atEnd.flatMap(({ row }) => (row?.type === 'summary' ? [row] : [])),
    ...leadingSummaries(lines).reverse(),
  ]
  const own = inLog.find(({ leafUuid }) => holds(leafUuid))
  if (own) return string(own.summary)
  return last && writtenBefore(last, '2.1.0') ? summariesIn(dirname(path)).get(last.uuid) : undefined
}

export function leadingSummaries(lines: Lines): Fields[] {
  const rows: Fields[] = []
  for (const line of lines.forwards()) {
    if (!line.head.includes('"summary"') || line.row?.type !== 'summary') break
    rows.push(line.row)
  }
  return rows
}

function summariesIn(folder: string): Map<unknown, string | undefined> {
  const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0
  const known = leading.get(folder)
  if (known?.changedAt === changedAt) return known.summaries
  const rows = entriesOf(folder).flatMap(({ name }) => {
    if (!name.endsWith('.jsonl') || name.startsWith('agent-')) return []
    try {
      return withLines(openBytes(join(folder, name)), leadingSummaries)
    } catch {
      // A log that cannot be read is reported when it is listed itself.
      return []
    }
  })
  const summaries = new Map(rows.map(({ leafUuid, summary }) => [leafUuid, string(summary)]))
  leading.set(folder, { changedAt, summaries })
  return summaries
}
