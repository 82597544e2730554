import { useMemo } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { sessionKey } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { useNavigation } from '../app/navigation'
import { agentName } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { shortPath } from '../ui/format'
import { matching, type RailEntry, type RailFilter, type RailLayout, railEntries } from './entries'

export const noFilter: RailFilter = { text: '', agent: '', archived: false, hidden: false }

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

export function useEntries(): RailEntry[] {
  const byKey = useSessions((sessions) => sessions.byKey)
  const marks = useSessions((sessions) => sessions.marks)
  const connected = useLiveStates(useShallow(Object.keys))
  const selected = useSelectedKey()
  const { filter, groups } = useRail()
  const newestFirst = useMemo(() => [...byKey.values()].sort((a, b) => b.updatedAt - a.updatedAt), [byKey])
  return useMemo(() => {
    const prominent = new Set(selected ? [...connected, selected] : connected)
    const sessions = matching(newestFirst, marks, filter, prominent, agentName, shortPath)
    return railEntries(sessions, marks, { groups, prominent }, filter.text.trim() !== '')
  }, [newestFirst, marks, filter, groups, connected, selected])
}
