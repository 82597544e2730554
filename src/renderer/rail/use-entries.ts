import { useMemo, useState } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { needsUser } from '../../shared/presence'
import { sessionKey } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { useNavigation } from '../app/navigation'
import { agentName } from '../app/preferences'
import { usePresences } from '../app/presences'
import { useSessions } from '../app/sessions'
import { shortPath } from '../ui/format'
import { activeSessions, withActive } from './active'
import {
  activeGroup,
  matching,
  type RailEntry,
  type RailFilter,
  type RailLayout,
  railEntries,
  withWords,
} from './entries'

export const noFilter: RailFilter = { text: '', agent: '', state: '', archived: false, hidden: false }

export const useRail = create<{ filter: RailFilter; groups: RailLayout['groups'] }>(() => ({
  filter: noFilter,
  groups: new Map(),
}))

export function setFilter(change: Partial<RailFilter>): void {
  useRail.setState(({ filter }) => ({ filter: { ...filter, ...change } }))
}

export function setGroup(group: string, state: 'closed' | 'whole' | undefined): void {
  const groups = new Map(useRail.getState().groups)
  if (state) groups.set(group, state)
  else groups.delete(group)
  useRail.setState({ groups })
}

export function useSelectedKey(): string | undefined {
  return useNavigation(({ screen }) => (screen.kind === 'session' ? sessionKey(screen.ref) : undefined))
}

/** The folders are worked out apart from the active sessions, which change far more often and are few. */
export function useEntries(): RailEntry[] {
  const { byKey, marks, folders } = useSessions()
  const presences = usePresences()
  const connected = useLiveStates(useShallow(Object.keys))
  const selected = useSelectedKey()
  const { filter, groups } = useRail()
  const [kept, setKept] = useState<string>()
  const filtering = filter.text.trim() !== '' || filter.state !== ''

  const prominent = useMemo(() => new Set(selected ? [...connected, selected] : connected), [connected, selected])
  const newestFirst = useMemo(() => [...byKey.values()].sort((a, b) => b.updatedAt - a.updatedAt), [byKey])
  const named = useMemo(() => withWords(newestFirst, filter.text, agentName, shortPath), [newestFirst, filter.text])
  const inFolders = useMemo(() => {
    if (filter.state) return []
    const sessions = matching(named, { sessions: marks, folders }, filter, prominent)
    return railEntries(sessions, marks, { groups, prominent }, filtering)
  }, [named, marks, folders, filter, groups, prominent, filtering])

  const active = useMemo(() => {
    const all = activeSessions({ byKey, presences, marks }, filter.state, kept)
    const pressing = new Set([...prominent, ...Object.keys(presences).filter((key) => needsUser(presences[key]))])
    const sessions = withWords(
      all.map(({ session }) => session),
      filter.text,
      agentName,
      shortPath,
    )
    const shown = new Set(matching(sessions, { sessions: marks, folders }, filter, pressing))
    return all.filter(({ session }) => shown.has(session))
  }, [byKey, presences, marks, folders, filter, prominent, kept])

  const keeps = active.some(({ session }) => session.key === selected) ? selected : undefined
  if (keeps !== kept) setKept(keeps)

  const state = filtering ? 'whole' : groups.get(activeGroup)
  return useMemo(() => withActive(active, inFolders, state, selected), [active, inFolders, state, selected])
}
