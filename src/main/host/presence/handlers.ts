/** Answers the host's calls about sessions that are live in other programs. */
import type { Emit, Handlers } from '../../../shared/ipc'
import type { presenceCalls } from '../../../shared/ipc/presence'
import { canTakeOver, type Presence, type ProcessName } from '../../../shared/presence'
import { Failure } from '../../../shared/problem'
import { sessionKey, type SessionRef } from '../../../shared/session'
import { builtInAgent } from '../agents'
import type { Environment } from '../environment'
import type { Library } from '../library/library'
import { limits } from '../limits'
import type { LiveSessions } from '../live/live-sessions'
import type { ProcessRow } from '../processes/process-table'
import { processOf } from '../processes/running'
import { holdsWithin } from '../waiting'
import { endProgram } from './end-program'
import { goTo } from './go-to'
import { Presences } from './presences'

interface Parts {
  library: Library
  liveSessions: LiveSessions
  emit: Emit
  environment(): Promise<Environment>
}

export function presenceHandlers({
  library,
  liveSessions,
  emit,
  environment,
}: Parts): Handlers<keyof typeof presenceCalls> {
  const presences = new Presences(library, liveSessions, (changes) => emit('presence.changed', changes))

  /** Looks anew, and fails unless that very process still has the session. */
  async function holding(ref: SessionRef, named: ProcessName): Promise<{ presence: Presence; row: ProcessRow }> {
    const presence = (await library.presences()).find((other) => sessionKey(other) === sessionKey(ref))
    const row = presence?.program?.process?.pid === named.pid ? await stillRunning(named) : undefined
    if (!presence || !row) throw new Failure({ key: 'presence.programGone' })
    return { presence, row }
  }

  return {
    'presence.list': () => presences.all(),
    'presence.goTo': async ({ process: named, ...ref }) => goTo((await holding(ref, named)).row, await environment()),

    async 'presence.takeOver'({ process: named, ...ref }) {
      const { presence, row } = await holding(ref, named)
      if (!canTakeOver(presence)) throw new Failure({ key: 'presence.notIdle' })
      await endProgram(row, builtInAgent(ref.agent)?.leavesScreen === true)
      const hasEnded = async () => (await stillRunning(named)) === undefined
      await holdsWithin(limits.takeOver, hasEnded)
      if (!(await hasEnded())) throw new Failure({ key: 'presence.stillRunning' })
      await library.presences()
    },
  }
}

async function stillRunning({ pid, started }: ProcessName): Promise<ProcessRow | undefined> {
  const row = await processOf(pid)
  return row?.started === started ? row : undefined
}
