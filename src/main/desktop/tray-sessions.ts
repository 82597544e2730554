/** Which sessions the tray lists, and in what words. */
import { activityOf, type LiveState } from '../../shared/live'
import type { Translate } from '../../shared/locales'
import { refOf, sessionKey, type SessionRef, type SessionSummary } from '../../shared/session'
import type { Marks } from '../../shared/settings'
import { menuLabel, plainLine } from './labels'

const listed = 10

interface TraySession {
  ref: SessionRef
  label: string
  waiting: boolean
}

interface Sources {
  sessions: SessionSummary[]
  states: LiveState[]
  marks: Record<string, Marks>
  agentName: (id: string) => string
  t: Translate
}

/** Those that wait for the user, however old or hidden, and then the most recent. */
export function traySessions({ sessions, states, marks, agentName, t }: Sources): TraySession[] {
  const activities = new Map(states.map((state) => [sessionKey(state), activityOf(state)]))
  return sessions
    .map((session) => {
      const key = sessionKey(session)
      const activity = activities.get(key)
      return { session, activity, waiting: activity === 'waiting', hidden: marks[key]?.hidden ?? session.archived }
    })
    .filter(({ waiting, hidden }) => waiting || !hidden)
    .sort((a, b) => Number(b.waiting) - Number(a.waiting) || b.session.updatedAt - a.session.updatedAt)
    .slice(0, listed)
    .map(({ session, activity, waiting }) => {
      const { agent, title = '' } = session
      const state = activity && activity !== 'connected' && t(`desktop.tray.${activity}`)
      const parts = [plainLine(title, 48) || t('common.untitled'), plainLine(agentName(agent), 20), state]
      return { ref: refOf(session), label: menuLabel(parts.filter(Boolean).join(' · ')), waiting }
    })
}
