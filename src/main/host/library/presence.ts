/** From what holds a session and how its log ends, to what the session is doing. It claims only what those show. */
import { commandOf } from '../../../shared/live'
import { type StopReason, textOf } from '../../../shared/items'
import { briefly, doingIn, isOfTurn, type Presence, type Program, restingStatus } from '../../../shared/presence'
import { known, type Row } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { Holder } from '../agents/source'

/** A process's start time is known only roughly. */
const slackMs = 1000

export interface Evidence {
  holder: Holder
  program: Program
  /** When the program started. A turn that was open or had failed before that was another run's. */
  startedAt?: number
  /** The last few. */
  rows: readonly Row[]
}

export function presenceOf(ref: SessionRef, { holder, program, startedAt = 0, rows }: Evidence): Presence {
  const all = rows.filter(isOfTurn)
  const own = all.slice(0, all.findLastIndex((row) => !isLocalCommand(row)) + 1)
  const last = own.at(-1)
  const endsAt = (last?.type === 'tool_call' ? last.endedAt : undefined) ?? last?.at ?? 0
  const isOfThisRun = (time: number) => time >= startedAt - slackMs
  const told = holder.status ?? statusIn(own, last)
  // A server carries a turn on, but has nobody to ask or to tell.
  const isAttended = program.kind !== 'server'
  if ((told === 'working' || (told === 'waiting' && isAttended)) && isOfThisRun(Math.max(endsAt, holder.since ?? 0))) {
    const doing = holder.call ? { call: briefly(holder.call) } : doingIn(all, told)
    const start = told === 'waiting' ? last : (own.findLast(({ type }) => type === 'user') ?? own[0])
    return { ...ref, program, status: told, since: holder.since ?? start?.at ?? 0, ...doing }
  }
  const outcome = isAttended && isOfThisRun(endsAt) ? outcomeOf(last) : undefined
  const status = restingStatus(outcome)
  return known({ ...ref, program, status, since: endsAt, outcome, ...doingIn(own, status) })
}

/** With no reply after it, the program has answered it by itself, which is no turn. */
function isLocalCommand(row: Row): boolean {
  const text = row.type === 'user' ? textOf(row.blocks) : ''
  return text.startsWith('!') || commandOf(text) !== undefined
}

function statusIn(rows: readonly Row[], last: Row | undefined): NonNullable<Holder['status']> {
  if (last?.type !== 'user' && last?.type !== 'thought' && last?.type !== 'tool_call') return 'idle'
  const isAsked = (row: Row) => row.type === 'tool_call' && row.approval === 'asked' && row.endedAt === undefined
  return rows.slice(rows.findLastIndex(({ type }) => type !== 'tool_call') + 1).some(isAsked) ? 'waiting' : 'working'
}

function outcomeOf(last: Row | undefined): StopReason | undefined {
  if (last?.type === 'turn_result') return last.stopReason
  return last?.type === 'message' || (last?.type === 'tool_call' && last.status === 'completed')
    ? 'completed'
    : undefined
}
