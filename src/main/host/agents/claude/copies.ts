/**
 * Rows that Claude Code wrote a second time. A copy keeps its content, and mostly its time and its id. Versions before
 * 2.0 give it a new time as well, and then only the id of the reply that follows is the same.
 */
import { type Fields, fields, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { replyIdOf, wordsOf } from './kinds'
import { writtenBefore } from './version'

/** How many lines may lie between a prompt and its reply. */
const promptGap = 10
/** No model answers this fast. */
const copyingMilliseconds = 10

/** The latest row between these offsets that is this row's copy or its original. */
export function twinOf(lines: Lines, line: Line, floor: number, end: number): Line | undefined {
  const { row = {} } = line
  const replyId = losesTimes(row) ? string(replyIdAfter(lines, line)) : undefined
  const mark = replyId ?? string(row.timestamp) ?? string(row.uuid)
  if (mark === undefined) return undefined
  const marked = lines.containing(`"${mark}"`, end, floor)
  const twins =
    replyId === undefined
      ? marked.filter(
          ({ row: other = {} }) => other.uuid === row.uuid || (other.timestamp === mark && isAlike(other, row)),
        )
      : marked.flatMap((reply) => rowsLeadingTo(lines, reply)).filter(({ row: other = {} }) => isAlike(other, row))
  return twins.find(({ start }) => start >= floor)
}

/** Whether a reply was copied along with the row before it, for the versions that leave no other sign of that. */
export function isRetimed(reply: Fields, before: Fields): boolean {
  return losesTimes(reply) && (time(reply.timestamp) ?? NaN) - (time(before.timestamp) ?? NaN) < copyingMilliseconds
}

function losesTimes(row: Fields): boolean {
  return writtenBefore(row, '2.0.0')
}

function replyIdAfter(lines: Lines, { end }: Line): unknown {
  return lines
    .forwards(end)
    .take(promptGap)
    .map(({ row }) => replyIdOf(row))
    .find(Boolean)
}

function* rowsLeadingTo(lines: Lines, reply: Line): Generator<Line> {
  for (const line of lines.backwards(reply.start).take(promptGap)) {
    if (line.row?.type === 'assistant') return
    yield line
  }
}

/** Copying can turn a prompt's string into blocks. */
function isAlike(a: Fields, b: Fields): boolean {
  const contentOf = (row: Fields) =>
    wordsOf(row) || JSON.stringify(fields(row.message).content ?? row.attachment ?? row.content)
  return a.type === b.type && (a.isSidechain === true) === (b.isSidechain === true) && contentOf(a) === contentOf(b)
}
