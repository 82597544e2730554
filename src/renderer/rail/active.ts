/** The top of the rail: the sessions that need the user, are at work or have news, wherever they run. */
import { type Presence, type Standing, standingOf, standings } from '../../shared/presence'
import type { Marks } from '../../shared/stored-marks'
import type { Listed } from '../app/sessions'
import { activeGroup, type RailEntry, type RailFilter } from './entries'

/** After a long absence, the unread ones would push all folders out of sight. */
const mostUnread = 6

export interface Active {
  session: Listed
  /** Absent for one that was asked for, or is kept because it is in view. */
  standing?: Standing
}

interface Sources {
  byKey: ReadonlyMap<string, Listed>
  presences: Record<string, Pick<Presence, 'status' | 'since'>>
  marks: Record<string, Marks>
}

/** The longest wait comes first, and otherwise the latest. The session that is `kept` stays while it is being read. */
export function activeSessions(
  { byKey, presences, marks }: Sources,
  state: RailFilter['state'],
  kept?: string,
): Active[] {
  const keys = new Set([...Object.keys(presences), ...Object.keys(marks), kept ?? ''])
  const found = [...keys].flatMap((key) => {
    const [session, presence] = [byKey.get(key), presences[key]]
    const standing = standingOf(presence, marks[key]?.unread)
    const isWanted =
      state === 'idle' ? presence?.status === 'idle' : state ? standing === state : standing !== undefined
    if (!session || !(isWanted || key === kept)) return []
    const time = presence && presence.status !== 'idle' ? presence.since : session.updatedAt
    return {
      session,
      standing,
      rank: standings.indexOf(standing ?? 'unread'),
      order: standing === 'waiting' ? time : -time,
    }
  })
  return found.sort((a, b) => a.rank - b.rank || a.order - b.order)
}

/** Puts them above the other entries, which they leave. */
export function withActive(
  active: Active[],
  others: RailEntry[],
  state: 'closed' | 'whole' | undefined,
  selected?: string,
): RailEntry[] {
  if (active.length === 0) return others
  const firstRead = active.findIndex(({ standing = 'unread' }) => standing === 'unread')
  const limit = state === 'closed' ? 0 : state === 'whole' || firstRead < 0 ? Infinity : firstRead + mostUnread
  const shown = active.filter(({ session }, index) => index < limit || (limit > 0 && session.key === selected))
  const moved = new Set(shown.map(({ session }) => session.key))
  const rest = others.filter(({ key }) => !moved.has(key))
  const isEmptied = (entry: RailEntry, index: number) =>
    entry.kind === 'group' && entry.open && rest[index + 1]?.group !== entry.group
  const [group, more] = [activeGroup, active.length - shown.length]
  return [
    { kind: 'group', key: `group:${group}`, group, count: active.length, open: limit > 0, missing: false },
    ...shown.map(({ session }): RailEntry => ({ kind: 'session', key: session.key, group, session })),
    ...(limit > 0 && more > 0 ? [{ kind: 'more', key: `more:${group}`, group, count: more } as const] : []),
    ...rest.filter((entry, index) => !isEmptied(entry, index)),
  ]
}
