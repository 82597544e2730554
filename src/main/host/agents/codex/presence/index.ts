/** Codex does not say what it is doing. That is put together from its locks, the end of its log and its processes. */
import { statSync } from 'node:fs'
import {
  argumentsOf,
  perProcess,
  processOf,
  runningProcesses,
  startedAfter,
  variablesOf,
} from '../../../processes/running'
import type { LogFile } from '../../logs/store'
import type { Holder } from '../../source'
import { pairUp, roleOf, terminalsOf } from './terminals'
import type { Turn, Unanswered } from './turn'

/** How long a call that needs no approval may take to start, or a patch to be applied. */
const startsWithinMs = { usually: 400, unescalated: 3000 }
const clockSlackMs = 50

export interface LogFacts {
  cwd: string
  /** An editor or the desktop app began it, and may use the server too. */
  isFromApp: boolean
  turn: Turn
}

interface Store {
  home: string
  lockOf(sessionId: string): string
  /** Undefined for a session that has no log yet. */
  locate(sessionId: string): LogFile | undefined
  /** Undefined for a subagent's. */
  read(file: LogFile): LogFacts | undefined
}

const roleOfProcess = perProcess(async ({ pid }) => roleOf(await argumentsOf(pid)))
const threadOf = perProcess(async ({ pid }) => (await variablesOf(pid, ['CODEX_THREAD_ID'])).CODEX_THREAD_ID)

export function observer(store: Store): (holders: Holder[]) => Promise<Holder[]> {
  let known = new Map<string, { file: LogFile; facts?: LogFacts }>()

  function logOf(sessionId: string) {
    const file = store.locate(sessionId)
    const earlier = known.get(sessionId)
    return file && (earlier?.file.size === file.size ? earlier : { file, facts: store.read(file) })
  }

  return async (holders) => {
    const pids = [...new Set(holders.flatMap(({ pid }) => pid ?? []))]
    const rows = new Map(await Promise.all(pids.map(async (pid) => [pid, await processOf(pid)] as const)))
    const held = await Promise.all(
      holders.map(async (holder) => {
        const log = await Promise.try(logOf, holder.sessionId).catch(() => undefined)
        const row = rows.get(holder.pid ?? 0)
        return { holder, log, role: row && (await roleOfProcess(row)) }
      }),
    )
    known = new Map(held.flatMap(({ holder, log }) => (log ? [[holder.sessionId, log]] : [])))
    const served = held.flatMap(({ holder: { sessionId }, log, role }) => {
      const lock = role === 'server' && statSync(store.lockOf(sessionId), { throwIfNoEntry: false })
      const isSubagent = log && !log.facts
      return lock && !isSubagent ? { sessionId, cwd: log?.facts?.cwd, lockedAt: lock.birthtimeMs || lock.ctimeMs } : []
    })
    const terminals = pairUp(served, served.length > 0 ? await terminalsOf(store.home) : [])
    return Promise.all(
      held.map(async ({ holder, log, role }): Promise<Holder> => {
        if (!log?.facts) return holder
        const terminal = terminals.get(holder.sessionId)
        const kind = terminal ? 'terminal' : role === 'server' && log.facts.isFromApp ? 'app' : role
        return { ...holder, ...(await progressOf(holder, log.facts.turn, log.file.modifiedAt)), kind, ...terminal }
      }),
    )
  }
}

async function progressOf(
  holder: Holder,
  { isOpen, at, unanswered }: Turn,
  writtenAt: number,
): Promise<Partial<Holder>> {
  if (!isOpen) return { status: 'idle' }
  const working = { status: 'working', since: at } as const
  if (!unanswered) return working
  const { kind, escalated, call } = unanswered
  const reviewAt = writtenAt + startsWithinMs[kind === 'command' && !escalated ? 'unescalated' : 'usually']
  if (kind !== 'question' && Date.now() < reviewAt) return { ...working, reviewAt }
  if (kind === 'command' && (await haveStarted(holder, unanswered))) return working
  return { status: 'waiting', since: unanswered.since, call }
}

/** Codex tells each command which session it is of. Its host for scripts is no command. */
async function haveStarted({ pid, sessionId }: Holder, { at, atOnce }: Unanswered): Promise<boolean> {
  const children = (await runningProcesses())
    .filter(({ parent, name }) => parent === pid && !name.startsWith('codex-code-mode'))
    .filter(startedAfter(at - clockSlackMs))
  return (await Promise.all(children.map(threadOf))).filter((thread) => thread === sessionId).length >= atOnce
}
