/** Gemini CLI logs a call before it asks about it, but not that it asks. An edit is quick, and a command is a process. */
import { runningProcesses, startedAfter } from '../../../processes/running'
import { fields, records, string, time } from '../../logs/json'
import { type Lines, withLines } from '../../logs/lines'
import type { ToolCall } from '../../../../../shared/items'
import type { LogFile } from '../../logs/store'
import type { Holder } from '../../source'
import type { Layout } from '../layout'
import { openFile } from '../log'
import { isTouch, messageOf } from '../records'
import { describeTool } from '../tools'

/** How long a step that needs no approval may take to start its command or make its edit. */
const startsWithinMs = 2000
const clockSlackMs = 50
const questions = ['ask_user', 'exit_plan_mode']

interface Step {
  at: number
  open: ToolCall[]
}

export function observe(layout: Layout): (holders: Holder[]) => Promise<Holder[]> {
  let seen = new Map<string, { file: LogFile; step?: Step | 'over' }>()

  function look(sessionId: string) {
    const earlier = seen.get(sessionId)
    const file = layout.locate(sessionId, earlier?.file.path)
    return file && (earlier?.file.size === file.size ? earlier : { file, step: withLines(openFile(file), lastStep) })
  }

  return async (holders) => {
    const looks = await Promise.all(holders.map(({ sessionId }) => Promise.try(look, sessionId).catch(() => undefined)))
    seen = new Map(looks.flatMap((log) => (log ? [[log.file.sessionId, log]] : [])))
    return Promise.all(
      holders.map(async (holder) => ({ ...holder, ...(await statusOf(holder, seen.get(holder.sessionId)?.step)) })),
    )
  }
}

/** Undefined where the last rows tell all. */
function lastStep(lines: Lines): Step | 'over' | undefined {
  const line = lines.backwards().find((each) => !isTouch(each))
  // Edits are also written in mid-turn, but a rewind is not.
  if (line?.head.startsWith('{"$rewindTo"')) return 'over'
  const message = (line && messageOf(line)) ?? {}
  const open = records(message.toolCalls)
    .filter(({ status }) => status === 'scheduled')
    .map(({ id, name, args }) => ({ id: string(id) ?? '', ...describeTool(string(name), fields(args)) }))
  return open.length > 0 ? { at: time(message.timestamp) ?? 0, open } : undefined
}

async function statusOf({ pid, kind }: Holder, step: Step | 'over' | undefined): Promise<Partial<Holder>> {
  if (step === 'over') return { status: 'idle' }
  if (!step || kind === 'script') return {}
  const { at, open } = step
  const question = open.find(({ name = '' }) => questions.includes(name))
  const call = question ?? open.find(({ kind }) => kind === 'edit' || kind === 'execute')
  // A step's results are logged together, so one slow call keeps the others open.
  const mayBeSlow = open.some(({ kind }) => kind === 'subagent' || kind === 'fetch' || kind === 'other')
  if (!call || (mayBeSlow && !question)) return {}
  const reviewAt = at + startsWithinMs
  if (!question && Date.now() < reviewAt) return { reviewAt }
  const children = (await runningProcesses()).filter(({ parent }) => parent === pid)
  return children.some(startedAfter(at - clockSlackMs)) ? {} : { status: 'waiting', since: at, call }
}
