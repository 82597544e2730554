import { Hourglass } from 'lucide-react'
import { dayMs } from '../../shared/expiry'
import { sessionKey, type SessionRef } from '../../shared/session'
import { agentName, t } from '../app/preferences'
import { useExpiry } from './store'

/** Nothing, unless the session's agent deletes it within a week. */
export function ExpiryMark({ session, now }: { session: SessionRef; now: number }) {
  const deadline = useExpiry(({ deadlines }) => deadlines[sessionKey(session)])
  if (deadline === undefined) return null
  const left = deadline - now
  const label = t(`expiry.mark.${left <= 0 ? 'due' : left <= dayMs ? 'hours' : 'days'}`, {
    agent: agentName(session.agent),
    count: Math.floor(left / dayMs),
  })
  return (
    <span title={label} className="shrink-0 self-center text-waiting">
      <Hourglass aria-hidden size={11} />
      <span className="sr-only">{label}</span>
    </span>
  )
}
