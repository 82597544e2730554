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

export function withWords(
  sessions: readonly Listed[],
  typed: string,
  nameOf: (agent: string) => string,
  asShown: (folder: string) => string,
): readonly Listed[] {
  // A shell completes a folder with a slash at its end.
  const words = typed
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/(?<=.)[\\/]$/, ''))
  if (words.length === 0) return sessions
  return sessions.filter(({ title, cwd, agent, branch, machine, sessionId }) => {
    const parts = [title, cwd, asShown(cwd), nameOf(agent), branch, machine === thisMachine ? '' : machine]
    const text = parts.join('\n').toLowerCase()
    return words.every((word) => text.includes(word) || (word.length >= 8 && sessionId.includes(word)))
  })
}

/** By all of the filter but its words, which cost more and do not depend on what is selected. */
export function matching(
  sessions: readonly Listed[],
  marks: AllMarks,
  filter: RailFilter,
  prominent: ReadonlySet<string>,
): Listed[] {
  return sessions.filter((session) => {
    if (filter.agent && session.agent !== filter.agent) return false
    const { key } = session
    const putAway = (session.archived && !filter.archived) || (!filter.hidden && isHidden(key, session, marks))
    return !putAway || prominent.has(key)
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
