/** What a Claude Code log says of its session, from its two ends. The first prompt comes before the vendor's prompt. */
import { oneLine } from '../../../../shared/printable'
import { known } from '../../../../shared/rows'
import { withUpperDrive } from '../logs/folder'
import { type Fields, fields, string, time } from '../logs/json'
import type { Lines } from '../logs/lines'
import { branchName, headBytes, promptTitle, refuseLog } from '../logs/summary'
import type { LogFile } from '../logs/store'
import type { StoredSummary } from '../source'
import { isTop } from './ids'
import { isCommand, isFiller } from './kinds'
import { isLinked } from './links'
import { ownSummary, storedTitle, tailBytes } from './titles'
import type { Owner } from './tree'
import { userItems } from './user-row'

/** The last turn is looked for this far from the end. */
const turnReachBytes = 4 * 1024 * 1024
/** How the adapter archives a session. */
const archivedMark = /^\[archived\] /

export function summarize(file: LogFile, lines: Lines, owner: Owner): StoredSummary | undefined {
  const head = readHead(lines, owner)
  if (!head.recognised) return refuseLog(file)
  if (!head.started) return undefined
  const { last, turn } = readEnd(lines, owner)
  const title = storedTitle(lines, owner.sessionId) ?? head.title
  const stored = oneLine(title || (isTop(file.sessionId) ? ownSummary(lines, file.path, last) : undefined))
  // Part of `relocatedCwd`: a search from the end is quickest when it is short and its last letter is rare.
  const moved = lines
    .containing('atedC', lines.size, lines.size - tailBytes)
    .find(({ row }) => row?.type === 'relocated')
  const cwd = string(moved?.row?.relocatedCwd) ?? head.cwd ?? ''
  return known({
    cwd: withUpperDrive(cwd),
    title: stored.replace(archivedMark, '') || head.prompt || head.command,
    branch: branchName(last?.gitBranch),
    archived: archivedMark.test(stored) || undefined,
    updatedAt: time(turn?.timestamp),
  })
}

/** The last row of the tree, and that of the last turn. Opening a session, a local command and quitting add no turn. */
function readEnd(lines: Lines, { sessionId }: Owner): { last?: Fields; turn?: Fields } {
  let last: Fields | undefined
  let command: Fields | undefined
  for (const line of lines.backwards()) {
    if (line.end < lines.size - turnReachBytes) break
    const row = isLinked(line) ? line.row : undefined
    if (!row || (row.sessionId ?? sessionId) !== sessionId) continue
    last ??= row
    if (isCommand(row)) command ??= row
    else if (row.type === 'assistant' ? !isFiller(row) : row.type === 'user' && row.isMeta !== true) {
      return { last, turn: row }
    }
  }
  return { last, turn: command }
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

function readHead(lines: Lines, { sessionId, sidechain }: Owner): Head {
  const head: Head = {}
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    const { row } = line
    head.started ||= line.end > headBytes && head.recognised
    if (typeof row?.type !== 'string') continue
    head.recognised = true
    head.cwd ??= string(row.cwd)
    if ((row.sessionId ?? sessionId) === sessionId) head.title = string(row.customTitle) ?? head.title
    if (row.isSidechain === true && !sidechain) continue
    head.started ||= row.type === 'assistant'
    if (row.type !== 'user' || row.isCompactSummary === true) continue
    const prompt = promptTitle(userItems('', fields(row.message).content, row, undefined, () => undefined))
    // It is logged in the empty session that it begins.
    if (prompt === '/clear') continue
    head.started ||= prompt !== undefined
    if (/^\/[\w:-]+( |$)/.test(prompt ?? '')) head.command ??= prompt
    else if (prompt) return { ...head, prompt }
  }
  return head
}
