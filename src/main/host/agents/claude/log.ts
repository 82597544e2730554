/** A Claude Code log as a conversation: its current branch, mapped row by row. */
import { type HistoryItem, leftBranchId, textOf } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import { createHistory, type ImageLocator, skippedLine, type Thread } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { type Fields, fields, number, records, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { Branch } from './branch'
import { twinOf } from './copies'
import { partId } from './ids'
import { isResult } from './kinds'
import { isLinked, isRequestCopy } from './links'
import { openLog } from './parts'
import { isQueueRow, isTakenLater, takenAt } from './queue'
import { isTypedCompaction, rowItems } from './rows'
import { Subagents } from './subagents'
import { changesTasks, tasksAt } from './tasks'
import { Tree } from './tree'
import { userItems } from './user-row'

/** How many lines may lie between two rows of one reply. */
const replyGap = 50
/** And between a boundary and its command, where the summary and a caveat are. */
const commandGap = 10

export const claudeHistory = createHistory((file) => {
  const { bytes, owner } = openLog(file)
  return { bytes, thread: (lines, end, state) => threadOf(file, lines, new Tree(lines, owner), end, state) }
})

/** A state is twice the offset of the trunk's last row, or of -1, plus one when a copy under new ids follows. */
function branchOf(lines: Lines, tree: Tree, end: number, state: number | undefined): Branch {
  if (state === undefined) return new Branch(tree, tree.lastBefore(end))
  const tip = Math.floor(state / 2)
  return new Branch(tree, tip >= 0 && tip < end ? lines.at(tip) : undefined, state % 2 !== 0)
}

function threadOf(file: LogFile, lines: Lines, tree: Tree, end: number, state: number | undefined): Thread {
  const branch = branchOf(lines, tree, end, state)
  const subagents = new Subagents(file, lines, tree)
  const { links } = tree
  let tasksChangedAt = 0

  /** A prompt that was copied under a new id takes that id, which makes the two one row. */
  function renamed(line: Line): Fields {
    const { row = {} } = line
    if (!branch.isRenamedFrom(line.end) || row.type === 'assistant' || isResult(row)) return row
    const copy = twinOf(lines, line, line.end, lines.size)?.row ?? row
    return { ...row, uuid: copy.uuid, parentUuid: copy.parentUuid }
  }

  function mapped(line: Line, image: ImageLocator): HistoryItem[] {
    const { row } = line
    if (!row) return []
    const earlierBlocks = (): Fields[] => blocksBefore(lines, line, row)
    const compactedBy = () => {
      const boundary = boundaryBefore(lines, line)
      return boundary && string(renamed(boundary).uuid)
    }
    return rowItems(isLinked(line) ? renamed(line) : row, { line, image, earlierBlocks, compactedBy, subagents })
  }

  /** Says that a branch was left here, and gives the row that opens it. */
  function leftBranch(line: Line): HistoryItem[] {
    const id = leftBranchId(string(line.row?.uuid) ?? String(line.start))
    const items = links.rowsAt(line).flatMap((first) => mapped(first, () => undefined))
    const title = oneLine(items.map(firstWords).find(Boolean)) || '…'
    const childSessionId = partId(file.sessionId, line.start)
    const isForeign = tree.isForeign(line) && !tree.isForeign(tree.lastBefore(lines.size) ?? line)
    return [
      eventItem(notice(id, 'info', { key: isForeign ? 'logs.otherSession' : 'logs.otherBranch' })),
      eventItem({ type: 'tool_call', id, kind: 'other', title, status: 'completed', childSessionId }),
    ]
  }

  /** The queue's rows are in no branch, so they go with the turn that was running. */
  function isInLeftTurn({ start }: Line): boolean {
    const last = tree.lastBefore(start)
    return last !== undefined && !branch.shows(last)
  }

  function queuedItems(line: Line, image: ImageLocator): HistoryItem[] {
    const taken = takenAt(lines, line)
    if (taken.length === 0 || isInLeftTurn(line)) return []
    return taken.flatMap(({ start, row }) =>
      userItems(`queued:${start}`, row?.content, {}, time(row?.timestamp), image),
    )
  }

  return {
    shows: (line) => branch.shows(line),
    showsElsewhere(line) {
      if (isQueueRow(line)) return isTakenLater(lines, line) || (takenAt(lines, line).length > 0 && isInLeftTurn(line))
      if (!isLinked(line)) return false
      return branch.shows(line) ? links.placeOf(line) !== line : line.row?.type !== 'progress'
    },
    stateAt: (offset) => 2 * branch.tipBefore(offset) + Number(branch.isRenamedFrom(offset)),
    continues(offset) {
      const last = tree.lastBefore(offset)
      return !last || (branch.shows(last) && !links.isLateAcross(offset) && !branch.isRenamedFrom(offset))
    },
    itemsOf(line, image) {
      if (isRequestCopy(line)) return []
      if (isQueueRow(line) && line.row) return queuedItems(line, image)
      if (!branch.shows(line)) return branch.forksAt(line) ? leftBranch(line) : []
      const items = line.row ? [] : skippedLine(line)
      for (const one of isLinked(line) ? links.rowsAt(line) : [line]) {
        if (one.row && changesTasks(one.row)) tasksChangedAt = Math.max(tasksChangedAt, one.end)
        for (const item of mapped(one, image)) items.push(item)
      }
      return items
    },
    closingItems() {
      if (tasksChangedAt === 0) return []
      return [eventItem({ type: 'plan', entries: tasksAt(lines, tasksChangedAt, (line) => branch.shows(line)) })]
    },
  }
}

function firstWords(item: HistoryItem): string | undefined {
  if (item.type === 'user') return textOf(item.blocks)
  const { event } = item
  if (event.type === 'tool_call') return event.command ?? event.title ?? event.name
  return event.type === 'message' ? event.text : undefined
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

function boundaryBefore(lines: Lines, command: Line): Line | undefined {
  for (const line of lines.backwards(command.start).take(commandGap)) {
    const { row = {} } = line
    if (isTypedCompaction(row)) return line
    if (row.type === 'user' && row.isMeta !== true && row.isCompactSummary !== true) break
  }
  return undefined
}
