/** What a Copilot is doing, from the end of its log, which has each step's start and end and each request for permission. */
import { openBytes } from '../logs/bytes'
import { fields, records, string, time } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import type { Holder } from '../source'
import { dataOf, isOfSubagent, typeOf } from './events'
import { logOf } from './layout'
import { describeCall } from './tools'

type Progress = Pick<Holder, 'status' | 'since' | 'call'>

const stepLines = 2000
const questions = ['ask_user', 'exit_plan_mode']
const ends = /^(abort|session\.(error|shutdown|resume|start|task_complete))$/

export function observer(folder: string): (holders: Holder[]) => Promise<Holder[]> {
  let seen = new Map<string, { size: number; progress: Progress }>()

  function look(sessionId: string) {
    const file = logOf(folder, sessionId)
    const earlier = seen.get(sessionId)
    return (
      file &&
      (earlier?.size === file.size
        ? earlier
        : { size: file.size, progress: withLines(openBytes(file.path), progressOf) })
    )
  }

  return async (holders) => {
    const looks = holders.map(
      async ({ sessionId }) => [sessionId, await Promise.try(look, sessionId).catch(() => undefined)] as const,
    )
    seen = new Map((await Promise.all(looks)).flatMap(([sessionId, log]) => (log ? [[sessionId, log]] : [])))
    return holders.map((holder) => ({ ...holder, ...seen.get(holder.sessionId)?.progress }))
  }
}

export function progressOf(lines: Lines): Progress {
  const answered = new Set<unknown>()
  /** The times of the requests that are open, by call. */
  const asked = new Map<unknown, number | undefined>()
  for (const line of lines.backwards().take(stepLines)) {
    const type = typeOf(line) ?? ''
    if (!ends.test(type) && !/^(permission|tool|user)\.|^assistant\.(message|turn_start)$/.test(type)) continue
    const [data, at] = [dataOf(line), time(line.row?.timestamp)]
    if (type === 'permission.completed') answered.add(data.requestId)
    if (type === 'tool.execution_complete') answered.add(data.toolCallId)
    if (type === 'permission.requested' && !answered.has(data.requestId))
      asked.set(fields(data.permissionRequest).toolCallId, at)
    if (type === 'tool.execution_start' && !answered.has(data.toolCallId)) {
      const call = { id: string(data.toolCallId) ?? '', ...describeCall(data) }
      if (asked.has(call.id) || questions.includes(call.name ?? ''))
        return { status: 'waiting', since: asked.get(call.id) ?? at, call }
    }
    if (isOfSubagent(line.row) || type.startsWith('permission.') || type.startsWith('tool.')) continue
    if (ends.test(type)) return { status: 'idle' }
    if (asked.size > 0) return { status: 'waiting', since: [...asked.values()].at(-1) }
    const isLastWord =
      type === 'assistant.message' && records(data.toolRequests).length === 0 && data.phase !== 'commentary'
    return { status: isLastWord ? 'idle' : 'working' }
  }
  return {}
}
