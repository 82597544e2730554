/** What a session is doing while it is live, whether in Rejoin, a terminal, an editor or a script. */
import { type StopReason, textOf, type ToolCall } from './items'
import { oneLine } from './printable'
import type { Problem } from './problem'
import { isOpenCall, known, type Row, type ToolRow } from './rows'
import type { SessionKey, SessionRef } from './session'

export type Status = 'waiting' | 'failed' | 'working' | 'idle'

/** A pid is reused, so only the two together name a process. */
export interface ProcessName {
  pid: number
  started: number
}

/** A program other than Rejoin that has a session open. */
export interface Program {
  /** A `server` only keeps the session for a while after the program that used it has gone. */
  kind: 'terminal' | 'app' | 'script' | 'server'
  /** What it runs in, such as `tmux` or `kitty`. */
  within?: string
  tty?: string
  process?: ProcessName
  /** The process is only the likeliest of several, and the session may have been left. */
  isGuess?: boolean
  /** The process is known to have this session and no other. */
  isExclusive?: boolean
}

/** Each text is one line. */
export interface Doing {
  /** The call that it waits for or runs. */
  call?: Pick<ToolCall, 'id' | 'kind' | 'name' | 'title' | 'command' | 'paths'>
  /** Else the latest words, the agent's or the prompt's. */
  words?: string
  problem?: Problem
}

export interface Presence extends SessionRef, Doing {
  status: Status
  /** When it came to that status, in epoch milliseconds. At rest, that is the end of its last turn. */
  since: number
  /** How the last turn ended, once it is at rest. */
  outcome?: StopReason
  /** Absent for a session that is connected in Rejoin. */
  program?: Program
}

export interface PresenceChange {
  key: SessionKey
  /** Absent once the session is no longer live. */
  presence?: Presence
}

export function needsUser(presence: Presence | undefined): boolean {
  return presence?.status === 'waiting' || presence?.status === 'failed'
}

/** Why a session is among the active ones, from the most pressing. */
export const standings = ['waiting', 'failed', 'working', 'unread'] as const
export type Standing = (typeof standings)[number]

export function standingOf(
  presence: Pick<Presence, 'status'> | undefined,
  unread: boolean | undefined,
): Standing | undefined {
  if (presence && presence.status !== 'idle') return presence.status
  return unread ? 'unread' : undefined
}

export function isAtWork(presence: Presence | undefined): boolean {
  return presence?.status === 'waiting' || presence?.status === 'working'
}

/** Ending its program would cut nothing short. */
export function canTakeOver(presence: Presence): boolean {
  return presence.program?.kind === 'terminal' && presence.program.isExclusive === true && !isAtWork(presence)
}

/** In a session at rest, the user's turn has come. */
export function restingStatus(outcome: StopReason | undefined): Status {
  return outcome === 'failed' ? 'failed' : 'idle'
}

/** Without subagents' rows, and without those that say nothing of a turn's progress. */
export function isOfTurn({ type, parent }: Row): boolean {
  return parent === undefined && type !== 'injected' && type !== 'notice'
}

export function doingIn(rows: readonly Row[], status: Status): Doing {
  const own = rows.filter(isOfTurn)
  const last = own.at(-1)
  if (status === 'failed' && last?.type === 'turn_result' && last.problem) return { problem: last.problem }
  const call = status === 'working' || status === 'waiting' ? currentCall(own, status) : undefined
  if (call) return { call: briefly(call) }
  if (status === 'idle' && last?.type === 'tool_call') return { call: briefly(last) }
  const said = own.findLast(({ type }) => type === 'message' || type === 'user')
  if (!said || status === 'waiting') return {}
  return { words: oneLine(said.type === 'user' ? textOf(said.blocks) : 'text' in said ? unmarked(said.text) : '', 120) }
}

const marks = /^```.*|^#{1,6} |`([^`\n]+)`|\*\*(\S(?:.*?\S)??)\*\*|\[([^\]\n]+)\]\([^)\n]+\)/gm

/** The start of a reply, without the commonest marks of Markdown. */
function unmarked(reply = ''): string {
  return reply
    .slice(0, 1000)
    .replaceAll(marks, (_, code?: string, bold?: string, link?: string) => code ?? unmarked(bold ?? link))
}

/** Agents ask about the calls of one step in order. A subagent's call is open for as long as it works. */
function currentCall(rows: readonly Row[], status: Status): ToolRow | undefined {
  const step = rows
    .slice(rows.findLastIndex(({ type }) => type !== 'tool_call') + 1)
    .filter((row) => row.type === 'tool_call')
  const open = step.filter(isOpenCall)
  const current =
    open.find(({ approval }) => approval === 'asked') ?? open.find(({ kind }) => kind !== 'subagent') ?? open[0]
  return current ?? (status === 'working' ? step.at(-1) : undefined)
}

export function briefly({ id, kind, name, title, command, paths, diffs }: ToolCall): NonNullable<Doing['call']> {
  const files = paths ?? diffs?.map(({ path }) => path)
  const line = (text: string | undefined) => text && oneLine(text, 120)
  return known({ id, kind, name: line(name), title: line(title), command: line(command), paths: files?.slice(0, 5) })
}
