/**
 * Prompts typed in mid-turn. Claude Code queues them, and either starts a turn with one (`dequeue`, then an ordinary
 * row), hands them back for editing (`popAll`), or gives all of them to the running turn (a `remove` for each).
 *
 * Since 2.1.97 the last kind is logged as a `queued_command` attachment. Before, only the queue's own rows have it.
 */
import { string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import { writtenBefore } from './version'
import { startsAsUsual } from './links'

/** How far from its removal a prompt is looked for: in bytes, and in turns that the queue started meanwhile. */
const reachBytes = 16 * 1024 * 1024
const reachTurns = 3
/** No more prompts than this are taken at once. */
const longestRun = 50

export function isQueueRow(line: Line): boolean {
  return !startsAsUsual(line) && line.head.includes('"queue-operation"')
}

/** The rows that hold the prompts which the running turn took at this line, oldest first. */
export function takenAt(lines: Lines, line: Line): Line[] {
  if (operationOf(line) !== 'remove' || !isOnlyRecord(lines, line)) return []
  if (line.row?.content !== undefined) return [line]
  const before = removals(lines.backwards(line.start))
  const count = before.length + removals(lines.forwards(line.start)).length
  const { start } = before.at(-1) ?? line
  return (
    untilEmptied(lines.containing('"queue-operation"', start, start - reachBytes))
      // A slash command waits for the turn to end.
      .filter((queued) => operationOf(queued) === 'enqueue' && !string(queued.row?.content)?.startsWith('/'))
      .take(count)
      .toArray()
      .reverse()
  )
}

/** Whether this line queues a prompt that a later line may show. */
export function isTakenLater(lines: Lines, line: Line): boolean {
  if (operationOf(line) !== 'enqueue' || !isOnlyRecord(lines, line)) return false
  const later = lines.forwards(line.end, Math.min(lines.size, line.end + reachBytes))
  return untilEmptied(later).some((next) => operationOf(next) === 'remove')
}

/** The queue's rows, up to and including the first that leaves it empty. */
function* untilEmptied(lines: Iterable<Line>): Generator<Line> {
  let turns = 0
  for (const line of lines) {
    const operation = operationOf(line)
    if (operation) yield line
    if (operation === 'remove' || operation === 'popAll' || (operation === 'dequeue' && ++turns > reachTurns)) return
  }
}

function removals(lines: Generator<Line>): Line[] {
  const run: Line[] = []
  for (const line of lines) if (operationOf(line) !== 'remove' || run.push(line) === longestRun) break
  return run
}

function operationOf(line: Line): string | undefined {
  return isQueueRow(line) ? string(line.row?.operation) : undefined
}

/** The queue's rows name no version, so that of the nearest earlier row counts. */
function isOnlyRecord(lines: Lines, { start }: Line): boolean {
  const versioned = lines.containing('"version"', start, start - reachBytes).find(({ row }) => row?.version)
  return writtenBefore(versioned?.row, '2.1.97')
}
