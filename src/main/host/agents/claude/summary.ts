/**
 * What a Claude Code log says of its session, from its two ends. The first prompt comes before the vendor's prompt,
 * and Claude Code writes the title again whenever it is about to leave the last 64 KB.
 */
import { oneLine } from '../../../../shared/printable'
import { known } from '../../../../shared/rows'
import { type Fields, fields, string } from '../logs/json'
import type { Lines } from '../logs/lines'
import { headBytes, promptTitle, refuseLog } from '../logs/summary'
import type { LogFile, LogSummary } from '../store'
import { isSubagent } from './log'
import { userItems } from './user-row'

const tailBytes = 64 * 1024
/** Older versions wrote a title once, so a log without one at its end is searched this far. */
const titleReachBytes = 1024 * 1024
/** How the adapter archives a session. */
const archivedMark = /^\[archived\] /

export function summarize(file: LogFile, lines: Lines): LogSummary | undefined {
  const head = readHead(lines, isSubagent(file))
  if (!head.recognised) return refuseLog(file)
  if (!head.started) return undefined
  const stored = oneLine(storedTitle(lines) ?? head.title)
  // The end of `relocatedCwd`: a search is quickest when its first letter is rare.
  const [moved] = lines.containing('Cwd"', lines.size, lines.size - tailBytes)
  return known({
    cwd: (moved?.row?.type === 'relocated' ? string(moved.row.relocatedCwd) : undefined) ?? head.cwd ?? '',
    title: stored.replace(archivedMark, '') || head.prompt || head.command,
    archived: archivedMark.test(stored) || undefined,
  })
}

interface Head {
  recognised?: boolean
  started?: boolean
  cwd?: string
  title?: string
  prompt?: string
  /** A slash command names the session only when no other prompt does. */
  command?: string
}

function readHead(lines: Lines, subagent: boolean): Head {
  const head: Head = {}
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    const { row } = line
    head.started ||= line.end > headBytes && head.recognised
    if (typeof row?.type !== 'string') continue
    head.recognised = true
    head.cwd ??= string(row.cwd)
    head.title = string(row.customTitle) ?? (row.type === 'summary' ? string(row.summary) : undefined) ?? head.title
    if (row.isSidechain === true && !subagent) continue
    head.started ||= row.type === 'assistant'
    if (row.type !== 'user' || row.isCompactSummary === true) continue
    const prompt = promptTitle(userItems('', fields(row.message).content, row, undefined, () => undefined))
    head.started ||= prompt !== undefined
    if (/^\/[\w:-]+( |$)/.test(prompt ?? '')) head.command ??= prompt
    else if (prompt) return { ...head, prompt }
  }
  return head
}

/** The user's latest name for the session, or else the model's. */
function storedTitle(lines: Lines): string | undefined {
  const generated = (row: Fields | undefined) => (row?.type === 'ai-title' ? string(row.aiTitle) : undefined)
  let title: string | undefined
  for (const reach of [tailBytes, titleReachBytes]) {
    for (const { row } of lines.containing('Title"', lines.size, lines.size - reach)) {
      // An empty name takes the user's name back.
      if (row?.type === 'custom-title') {
        if (row.customTitle) return string(row.customTitle)
        if (title) return title
        return latest(lines, '"aiTitle"', reach, generated)
      }
      title ??= generated(row)
    }
    if (title) break
  }
  return title
}

function latest<T>(lines: Lines, text: string, reach: number, pick: (row?: Fields) => T | undefined): T | undefined {
  for (const { row } of lines.containing(text, lines.size, lines.size - reach)) {
    const value = row?.isSidechain === true ? undefined : pick(row)
    if (value !== undefined) return value
  }
  return undefined
}
