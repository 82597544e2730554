import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { SessionSummary } from '../../shared/session'
import type { Environment } from '../host/environment'
import type { Scope } from '../host/library/library'
import { expandHome, isWithin } from '../paths'
import { dataFolder } from '../storage/data-folder'
import type { Flags } from './command'

/** Agents record a folder's real path. One that is gone can only be taken as it was typed. */
export async function scopeOf({ agent, cwd }: Flags): Promise<Scope> {
  // For another machine it is typed in quotes, or the shell would fill in this one's home.
  const folder = cwd && expandHome(cwd, homedir())
  return { agent, cwd: folder && (await realpath(folder).catch(() => resolve(folder))) }
}

interface Places {
  /** For the library, which knows only the folders that the logs name. */
  scope: Scope
  /** The session where it is now, unless that is out of scope. */
  place<Session extends SessionSummary>(session: Session): Session[]
  /** `place` leaves some out. */
  isNarrowed: boolean
}

/** Follows the folders that the user has located in the app. */
export async function placesOf(flags: Flags, environment: Environment): Promise<Places> {
  const scope = await scopeOf(flags)
  const folder = dataFolder(environment)
  // The reader takes longer to load than a short list takes to print.
  const moved = existsSync(join(folder, 'folders.json'))
    ? (await import('../host/host-data')).readMoves(folder)
    : undefined
  if (!moved?.any()) return { scope, place: (session) => [session], isNarrowed: false }
  const { agent, cwd } = scope
  return {
    scope: { agent },
    isNarrowed: cwd !== undefined,
    place(session) {
      const placed = { ...session, worktree: undefined, branch: undefined, ...moved.place(session) }
      return cwd === undefined || isWithin(placed.cwd, cwd) ? [placed] : []
    },
  }
}
