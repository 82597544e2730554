/**
 * Which of a folder's sessions each Gemini CLI has. It begins a log as it starts, unless it resumes one. A terminal
 * also notes what is typed in it, always under the id that it started with, which shows `/clear` and `/resume`.
 */
import { known } from '../../../../../shared/rows'
import type { Holder } from '../../source'
import type { Header } from '../layout'

export interface Run {
  pid: number
  startedAt: number
  args: string[]
  isScript: boolean
}

export interface Typed {
  sessionId: string
  at: number
  command?: string
}

type Session = Header & { modifiedAt: number }

/** A start time is known only roughly. */
const slackMs = 1000
/** How long after the process, and after `/clear`, a session can begin. */
const beginsWithinMs = { start: 60_000, clear: 10_000 }

export function pairUp(runs: Run[], sessions: Session[], typed: Typed[]): Holder[] {
  const free = new Set(sessions.toSorted((a, b) => a.startedAt - b.startedAt))
  const begunAfter = (time: number, within: number) =>
    free.values().find(({ startedAt }) => startedAt >= time && startedAt < time + within)
  const resumedAfter = (time: number) =>
    [...free]
      .filter(({ startedAt, modifiedAt }) => startedAt < time && modifiedAt >= time)
      .sort((a, b) => b.modifiedAt - a.modifiedAt)

  function first({ args, startedAt, isScript }: Run, since: Typed[]): { session?: Session; isGuess?: boolean } {
    const named = sessions.find(({ sessionId }) => args.some((word) => word.split('=').at(-1) === sessionId))
    if (named) return { session: named }
    const isTypedIn = ({ sessionId }: Session) => since.some((entry) => entry.sessionId === sessionId)
    if (args.some((word) => /^(-r|--resume(=.*)?)$/.test(word))) {
      const resumed = resumedAfter(startedAt)
      return { session: resumed.find(isTypedIn) ?? resumed[0], isGuess: resumed.length > 1 }
    }
    const session = begunAfter(startedAt - slackMs, beginsWithinMs.start)
    // Of two that start together, either can be first to begin its log.
    const isGuess =
      runs.filter((run) => session && Math.abs(run.startedAt - startedAt) < beginsWithinMs.clear).length > 1
    // Where its own empty log has been cleared away, the next may be another program's.
    return session && (isScript || isTypedIn(session)) ? { session, isGuess } : {}
  }

  return runs
    .toSorted((a, b) => b.startedAt - a.startedAt)
    .flatMap((run) => {
      const since = typed.filter(({ at }) => at >= run.startedAt)
      let { session, isGuess } = first(run, since)
      if (!session) return []
      free.delete(session)
      const startId = session.sessionId
      for (const { sessionId, at, command } of since) {
        if (sessionId !== startId) continue
        const isResume = command === '/resume' || command === '/chat'
        if (command === '/clear' || command === '/new') session = begunAfter(at, beginsWithinMs.clear)
        else if (isResume) session = resumedAfter(at)[0] ?? session
        isGuess ||= isResume
      }
      if (!session) return []
      free.delete(session)
      const kind = run.isScript ? 'script' : 'terminal'
      return known<Holder>({ sessionId: session.sessionId, pid: run.pid, kind, isGuess: isGuess || undefined })
    })
}
