/** The task list. Its tools log changes and never the whole list, so it is put together from their results. */
import type { PlanEntry } from '../../../../shared/items'
import { planEntry } from '../logs/items'
import { type Fields, fields, string } from '../logs/json'
import type { Line, Lines } from '../logs/lines'

/** How far back a list is traced when its first task is not found sooner. */
const reachBytes = 16 * 1024 * 1024

export function changesTasks(row: Fields): boolean {
  const result = fields(row.toolUseResult)
  return typeof fields(result.task).subject === 'string' || (result.success === true && 'statusChange' in result)
}

export function tasksAt(lines: Lines, end: number, shows: (line: Line) => boolean): PlanEntry[] {
  const statuses = new Map<unknown, unknown>()
  const subjects = new Map<unknown, string | undefined>()
  for (const line of lines.containing('"task', end, end - reachBytes)) {
    if (!line.row || !changesTasks(line.row) || !shows(line)) continue
    const result = fields(line.row.toolUseResult)
    const task = fields(result.task)
    const id = task.id ?? result.taskId
    const status = task.status ?? fields(result.statusChange).to
    if (status && !statuses.has(id)) statuses.set(id, status)
    // Looking a task up gives its status too. Creating it does not.
    if (!result.task || status) continue
    if (!subjects.has(id)) subjects.set(id, string(task.subject))
    if (id === '1') break
  }
  const entries = [...subjects].filter(([id]) => statuses.get(id) !== 'deleted')
  return entries.reverse().map(([id, subject]) => planEntry(subject, statuses.get(id)))
}
