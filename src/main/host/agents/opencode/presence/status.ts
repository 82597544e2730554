/** What a session is doing, from its last reply and from the requests that its program has logged. */
import { subagentDepth, type ToolCall } from '../../../../../shared/items'
import { fields, number, string } from '../../logs/json'
import type { Holder } from '../../source'
import type { Snapshot } from '../database'
import { History } from '../history'
import { type Message, outcomeOf } from '../items'
import { sessionRow } from '../sessions'
import { headOf, type Part } from '../tables'
import { toolCall } from '../tools'
import type { Run } from './runs'

type Progress = Pick<Holder, 'status' | 'since' | 'call'>

const replyWithinMs = 60_000
/** These ask by themselves, and log no request. */
const questions = new Set(['question', 'plan_enter', 'plan_exit'])
/** Any call can be asked about under these names. */
const anyCall = new Set(['external_directory', 'doom_loop'])

/** When the prompt was given that is being answered. Undefined between turns. */
export function openTurnAt(snapshot: Snapshot, sessionId: string): number | undefined {
  const open = openMessage(snapshot, sessionId)
  return open && (headOf(snapshot, string(open.info?.parentID) ?? '') ?? open).at
}

export function progressOf(snapshot: Snapshot, sessionId: string, run: Run | undefined, depth = 0): Progress {
  const open = openMessage(snapshot, sessionId)
  if (!open) return { status: 'idle' }
  for (const part of open.parts) {
    if (fields(part.data?.state).status !== 'running') continue
    const call = toolCall(part.id, fields(part.data), [])
    const since = askedAt(part, call, run, open.at)
    if (since !== undefined) return { status: 'waiting', since, call }
    const { childSessionId: child } = call
    const below = child && depth < subagentDepth ? progressOf(snapshot, child, run, depth + 1) : undefined
    if (below?.status === 'waiting') return below
  }
  return { status: 'working' }
}

/** The last reply if its turn goes on, or else the first prompt after it. */
function openMessage(snapshot: Snapshot, sessionId: string): Message | undefined {
  if (!sessionRow(snapshot, sessionId)) return undefined
  const history = new History(snapshot, sessionId)
  const { tail, undone } = history.ending
  // A plugin adds its words to the user as a prompt, which gets no reply.
  const isNote = ({ parts }: Message) => parts.length > 0 && parts.every(({ data }) => data?.ignored === true)
  // A turn that fails before its next reply is begun, as for want of the model, leaves no sign of its end.
  const isLeft = ({ info, at, endedAt }: Message) =>
    (info?.role === 'user' ? at : (endedAt ?? Infinity)) < Date.now() - replyWithinMs
  const messages = undone ? [] : tail.map(({ head }) => history.message(head))
  return messages.find((message) => !outcomeOf(message) && !isNote(message) && !isLeft(message))
}

/** An answer is not logged, but a call that has been allowed soon has `metadata` or a result. */
function askedAt({ data }: Part, { name = '', kind }: ToolCall, run: Run | undefined, replyAt: number) {
  const { metadata, time } = fields(data?.state)
  if (questions.has(name)) return number(fields(time).start)
  const own = kind === 'edit' ? 'edit' : name
  const request = run?.requests.findLast(({ permission }) => permission === own || anyCall.has(permission))
  return metadata === undefined && request && request.at >= replyAt ? request.at : undefined
}
