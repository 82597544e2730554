/** A Claude Code log as a conversation: its current branch, mapped row by row. */
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { openBytes } from '../logs/bytes'
import { entriesOf, readFields } from '../logs/files'
import { createHistory, skippedLine, type Thread } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { type Fields, fields, number, records, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import type { LogFile } from '../store'
import { Branch } from './branch'
import { isTakenLater, takenAt } from './queue'
import { isTypedCompaction, rowItems, type Surroundings } from './rows'
import { changesTasks, tasksAt } from './tasks'
import { userItems } from './user-row'

/** How many lines may lie between two rows of one reply. */
const replyGap = 50
/** And between a boundary and its command, where the summary and a caveat are. */
const commandGap = 10

export const claudeHistory = createHistory((file) => ({
  bytes: openBytes(file.path),
  thread: (lines, end, tip) => threadOf(file, lines, end, tip),
}))

function threadOf(file: LogFile, lines: Lines, end: number, tip: number | undefined): Thread {
  const branch = new Branch(lines, isSubagent(file), end, tip)
  const childSessionId = childrenOf(file)
  let tasksChangedAt = 0
  return {
    shows: (line) => branch.shows(line),
    showsElsewhere: (line) => isTakenLater(lines, line),
    stateAt: (offset) => branch.tipBefore(offset),
    continues(offset) {
      const last = branch.rowBefore(offset)
      return !last || branch.shows(last)
    },
    itemsOf(line, image) {
      // Copies of what was sent to the API, which are large and hold nothing new.
      if (line.head.startsWith('{"type":"api-request')) return []
      const { row } = line
      if (!row) return skippedLine(line)
      if (row.type === 'queue-operation') {
        return takenAt(lines, line).flatMap((queued) =>
          userItems(`queued:${queued.start}`, queued.row?.content, {}, time(queued.row?.timestamp), image),
        )
      }
      if (!branch.shows(line)) {
        const id = `branch:${string(row.uuid) ?? line.start}`
        return branch.forksAt(line) ? [eventItem(notice(id, 'info', { key: 'logs.otherBranch' }))] : []
      }
      if (changesTasks(row)) tasksChangedAt = Math.max(tasksChangedAt, line.end)
      const earlierBlocks = (): Fields[] => blocksBefore(lines, line, row)
      const compactedBy = () => boundaryBefore(lines, line)
      return rowItems(row, { offset: line.start, image, earlierBlocks, compactedBy, childSessionId })
    },
    closingItems() {
      if (tasksChangedAt === 0) return []
      return [eventItem({ type: 'plan', entries: tasksAt(lines, tasksChangedAt, (line) => branch.shows(line)) })]
    },
  }
}

/** Newer versions number a reply's rows. In older ones, its rows of text are next to each other. */
function blocksBefore(lines: Lines, line: Line, row: Fields): Fields[] {
  const id = string(fields(row.message).id)
  let missing = number(row.apiBlockIndex)
  if (id === undefined || missing === 0) return []
  const groups: Fields[][] = []
  let gap = 0
  for (const earlier of lines.backwards(line.start)) {
    const message: Fields =
      earlier.bytes.includes(id) && earlier.row?.type === 'assistant' ? fields(earlier.row.message) : {}
    if (message.id === id) {
      groups.push(records(message.content))
      gap = 0
      if (missing !== undefined && --missing <= 0) break
    } else if (missing === undefined || ++gap > replyGap) break
  }
  return groups.reverse().flat()
}

function boundaryBefore(lines: Lines, command: Line): string | undefined {
  for (const { row = {} } of lines.backwards(command.start).take(commandGap)) {
    if (isTypedCompaction(row)) return string(row.uuid)
    if (row.type === 'user' && row.isMeta !== true && row.isCompactSummary !== true) break
  }
  return undefined
}

/** A subagent's session id is its top session's id and its own, joined by a colon. */
export function isSubagent({ sessionId }: LogFile): boolean {
  return sessionId.includes(':')
}

/** The logs of a session's subagents, theirs included. */
export function subagentLogs(file: LogFile): string[] {
  const folder = subagentFolder(file)
  // Most sessions have none, and a failed listing costs far more than this look.
  if (!existsSync(folder)) return []
  return entriesOf(folder).flatMap(({ name }) => (name.endsWith('.jsonl') ? [join(folder, name)] : []))
}

function childrenOf(file: LogFile): Surroundings['childSessionId'] {
  const [sessionId] = file.sessionId.split(':')
  let byCall: Map<unknown, string> | undefined
  return (of) => {
    // A running subagent has no result yet, so its own notes are the only link to its call.
    const agentId = 'agentId' in of ? of.agentId : (byCall ??= subagentsByCall(file)).get(of.toolUseId)
    return agentId && `${sessionId}:${agentId}`
  }
}

function subagentFolder(file: LogFile): string {
  const folder = dirname(file.path)
  return isSubagent(file) ? folder : join(folder, basename(file.path, '.jsonl'), 'subagents')
}

function subagentsByCall(file: LogFile): Map<unknown, string> {
  const folder = subagentFolder(file)
  const agents = new Map<unknown, string>()
  for (const { name } of entriesOf(folder)) {
    const agentId = /^agent-(.+)\.meta\.json$/.exec(name)?.[1]
    if (agentId) agents.set(readFields(join(folder, name)).toolUseId, agentId)
  }
  return agents
}
