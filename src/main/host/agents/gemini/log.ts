/** A Gemini CLI log as a conversation: every message where it was first written, also if the model no longer sees it. */
import { type HistoryItem, leftBranchId } from '../../../../shared/items'
import { type Bytes, joinBytes, openBytes, pickBytes } from '../logs/bytes'
import { createHistory, type ImageLocator, skippedLine, type Thread } from '../logs/history'
import { eventItem, notice } from '../logs/items'
import { fields, records, strings } from '../logs/json'
import { type Line, type Lines, peekLines } from '../logs/lines'
import { promptTitle } from '../logs/summary'
import type { LogFile } from '../logs/store'
import { Copies } from './copies'
import { type GeminiFile, parseId } from './layout'
import { messageItems } from './messages'
import { isEdit, isPrompt, isSummary, isTouch, messageOf, promptBefore } from './records'
import { rewindAt, Rewinds } from './rewinds'
import { isWholeFile, wholeFileLines } from './whole-file'

export const geminiHistory = createHistory((file) => ({
  bytes: openLog(file),
  thread: (lines, end, state = 0) => threadOf(file.sessionId, lines, new Rewinds(lines, end, state)),
}))

export function openFile(file: LogFile): Bytes {
  return isWholeFile(file.path) ? wholeFileLines(file) : openBytes(file.path)
}

export function openLog(file: GeminiFile): Bytes {
  const whole = (file.earlier ?? []).reduceRight((later, part) => {
    const bytes = openFile(part)
    return joinBytes(bytes, bytes.size, later)
  }, openFile(file))
  return parseId(file.sessionId).rewinds.reduce((bytes, offset) => {
    const rewind = offset < bytes.size ? peekLines(bytes, (lines) => rewindAt(lines, lines.at(offset))) : undefined
    return pickBytes(bytes, rewind ? [rewind] : [])
  }, whole)
}

function threadOf(sessionId: string, lines: Lines, rewinds: Rewinds): Thread {
  const { top = '' } = parseId(sessionId)
  const copies = new Copies(lines)
  const isRewound = (line: Line) => rewinds.startAt(line.end) > 0
  const followsCopy = (offset: number) => offset > 0 && copies.has(lines.before(offset))
  const dropped = ({ start }: Line) => eventItem(notice(`dropped:${start}`, 'info', { key: 'gemini.turnDropped' }))

  function rewindItems(line: Line): HistoryItem[] {
    const rewind = rewindAt(lines, line)
    if (!rewind) return []
    if (!rewind.byUser) {
      const prompt = promptBefore(lines, line.start)
      return prompt && prompt.start >= rewind.start ? [dropped(prompt)] : []
    }
    const id = leftBranchId(String(line.start))
    const title = promptTitle(messageItems(messageOf(lines.at(rewind.start)) ?? {}, top, () => undefined)) || '…'
    const childSessionId = `${sessionId}@${line.start}`
    return [
      eventItem(notice(id, 'info', { key: 'logs.otherBranch' })),
      eventItem({ type: 'tool_call', id, kind: 'other', title, status: 'completed', childSessionId }),
    ]
  }

  function editItems(line: Line, image: ImageLocator): HistoryItem[] {
    if (line.head.startsWith('{"$patch"')) {
      if (!line.bytes.includes('"removeIds":') || followsCopy(line.start)) return []
      const prompt = promptBefore(lines, line.start)
      const removed = strings(fields(line.row?.$patch).removeIds)
      return prompt && removed.some((id) => id === prompt.row?.id) && !isRewound(prompt) ? [dropped(prompt)] : []
    }
    // Only here does such a log have a summary, and the context that it opens with.
    const isFirst = lines.backwards(line.start).take(2).toArray().length < 2
    if (!isFirst && !line.bytes.includes('<state_snapshot>')) return []
    const opening = records(fields(line.row?.$set).messages).filter((message) => isFirst || isSummary(message))
    return opening.flatMap((message) => messageItems(message, top, image))
  }

  return {
    // The tokens of a turn that was rewound were still spent.
    shows: (line) => !isTouch(line),
    showsElsewhere: isRewound,
    stateAt: (offset) => rewinds.startAt(offset),
    // Copies pass for messages until the edit after them is written.
    continues: (offset) => rewinds.startAt(offset) === 0 && !followsCopy(offset),
    itemsOf(line, image) {
      if (isTouch(line) || isRewound(line)) return []
      if (isEdit(line)) return editItems(line, image)
      if (!line.row) return skippedLine(line)
      const message = messageOf(line)
      if (!message) return rewindItems(line)
      const isCopy = (isPrompt(message) || message.type === 'gemini') && copies.has(line)
      return isCopy ? [] : messageItems(message, top, image)
    },
  }
}
