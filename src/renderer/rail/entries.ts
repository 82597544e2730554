/** Turns the sessions into the rail's flat list: the active ones first, then the pinned ones, then folders by their newest session. */
import { isHidden } from '../../shared/marks'
import type { Standing } from '../../shared/presence'
import { projectKey, thisMachine } from '../../shared/session'
import type { AllMarks, Marks } from '../../shared/stored-marks'
import type { Listed } from '../app/sessions'

export type RailEntry =
  /** `group` is a folder's key, `activeGroup` or `pinnedGroup`. */
  | { kind: 'group'; key: string; group: string; count: number; open: boolean; missing: boolean }
  | { kind: 'session'; key: string; group: string; session: Listed }
  | { kind: 'more'; key: string; group: string; count: number }

export const activeGroup = '\0active'
export const pinnedGroup = '\0pinned'

export function isFolder(group: string): boolean {
  return group !== activeGroup && group !== pinnedGroup && group !== ''
}

/** A worktree is there to be removed, so its going is no loss. */
export function isLost({ folderMissing, worktree }: Listed): boolean {
  return folderMissing === true && !worktree
}

export interface RailFilter {
  text: string
  /** Empty for all agents. */
  agent: string
  /** Empty for any. */
  state: Standing | 'idle' | ''
  archived: boolean
  hidden: boolean
}

export interface RailLayout {
  /** A group that is not in here shows its newest few. */
  groups: ReadonlyMap<string, 'closed' | 'whole'>
  /** Keys of sessions that show however old they are, even if hidden or archived. */
  prominent: ReadonlySet<string>
}

/** So that one busy folder does not push all the others out of sight. */
const newestPerFolder = 6
const screenful = 30

export function matching(
  newestFirst: readonly Listed[],
  marks: AllMarks,
  filter: RailFilter,
  prominent: ReadonlySet<string>,
  nameOf: (agent: string) => string,
  asShown: (folder: string) => string,
): Listed[] {
  // A shell completes a folder with a slash at its end.
  const words = filter.text
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/(?<=.)[\\/]$/, ''))
  return newestFirst.filter((session) => {
    if (filter.agent && session.agent !== filter.agent) return false
    const { key } = session
    const putAway = (session.archived && !filter.archived) || (!filter.hidden && isHidden(key, session, marks))
    if (putAway && !prominent.has(key)) return false
    if (words.length === 0) return true
    const text =
      `${session.title ?? ''}\n${session.cwd}\n${asShown(session.cwd)}\n${nameOf(session.agent)}\n${session.branch ?? ''}\n${session.machine === thisMachine ? '' : session.machine}`.toLowerCase()
    return words.every((word) => text.includes(word) || (word.length >= 8 && session.sessionId.includes(word)))
  })
}

export function railEntries(
  sessions: readonly Listed[],
  marks: Record<string, Marks>,
  { groups, prominent }: RailLayout,
  filtering: boolean,
): RailEntry[] {
  const grouped = Map.groupBy(sessions, (session) => (marks[session.key]?.pinned ? pinnedGroup : projectKey(session)))
  const limit = Math.max(newestPerFolder, Math.ceil(screenful / grouped.size))
  return [...grouped]
    .sort(([a], [b]) => Number(b === pinnedGroup) - Number(a === pinnedGroup))
    .flatMap(([group, members]): RailEntry[] => {
      const state = filtering ? 'whole' : groups.get(group)
      const whole = state === 'whole' || (state === undefined && (group === pinnedGroup || members.length <= limit + 1))
      const open = state !== 'closed'
      const shown = members.filter(({ key }, index) => whole || prominent.has(key) || (open && index < limit))
      const missing = group !== pinnedGroup && members.some(isLost)
      const rest = open ? members.length - shown.length : 0
      return [
        { kind: 'group', key: `group:${group}`, group, count: members.length, open, missing },
        ...shown.map((session): RailEntry => ({ kind: 'session', key: session.key, group, session })),
        ...(rest > 0 ? [{ kind: 'more', key: `more:${group}`, group, count: rest } as const] : []),
      ]
    })
}
