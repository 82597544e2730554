import { isHidden } from '../../shared/marks'
import { needsUser } from '../../shared/presence'
import type { SessionRef } from '../../shared/session'
import { usePresences } from '../app/presences'
import { useSessions } from '../app/sessions'
import { activeSessions } from './active'

/** Goes round those that wait, have failed or are unread, whatever the filter. With none, those at work. */
export function nextActive(selected: string | undefined): SessionRef | undefined {
  const { byKey, marks, folders } = useSessions.getState()
  const presences = usePresences.getState()
  const active = activeSessions({ byKey, presences, marks }, '').filter(
    ({ session }) => needsUser(presences[session.key]) || !isHidden(session.key, session, { sessions: marks, folders }),
  )
  const pressing = active.filter(({ standing }) => standing !== 'working')
  const round = (pressing.length > 0 ? pressing : active).map(({ session }) => session)
  return round[round.findIndex(({ key }) => key === selected) + 1] ?? round[0]
}
