/** Which sessions the tray lists, and in what words. */
import type { Translate } from '../../shared/locales'
import { isHidden } from '../../shared/marks'
import { needsUser, type Presence, standingOf, standings } from '../../shared/presence'
import {
  refOf,
  type SessionKey,
  sessionKey,
  type SessionRef,
  type SessionSummary,
  thisMachine,
} from '../../shared/session'
import type { AllMarks } from '../../shared/stored-marks'
import { menuLabel, plainLine } from './labels'

const listed = 10

interface TraySession {
  ref: SessionRef
  label: string
  needsUser: boolean
}

interface Sources {
  sessions: SessionSummary[]
  presences: ReadonlyMap<SessionKey, Presence>
  marks: AllMarks
  agentName: (id: string) => string
  t: Translate
}

/** All that need the user, however old or hidden. Then, while there is room, the other active ones and the most recent. */
export function traySessions({ sessions, presences, marks, agentName, t }: Sources): TraySession[] {
  return sessions
    .map((session) => {
      const key = sessionKey(session)
      const hidden = session.archived || isHidden(key, session, marks)
      const standing = standingOf(presences.get(key), marks.sessions[key]?.unread)
      const rank = standing ? standings.indexOf(standing) : standings.length
      return { session, standing, rank, hidden, needed: needsUser(presences.get(key)) }
    })
    .filter(({ needed, hidden }) => needed || !hidden)
    .sort((a, b) => a.rank - b.rank || b.session.updatedAt - a.session.updatedAt)
    .filter(({ needed }, index) => needed || index < listed)
    .map(({ session, standing, needed }) => {
      const { machine, agent, title = '' } = session
      const where = machine !== thisMachine && plainLine(machine, 20)
      const state = standing && t(`presence.standing.${standing}`)
      const parts = [plainLine(title, 48) || t('common.untitled'), plainLine(agentName(agent), 20), where, state]
      return { ref: refOf(session), label: menuLabel(parts.filter(Boolean).join(' · ')), needsUser: needed }
    })
}
