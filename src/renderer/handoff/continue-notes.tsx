/** By a session's composer: where its work went, or else the offer to take it elsewhere once its agent is at a limit. */
import { CornerDownRight } from 'lucide-react'
import { sessionKey, type SessionSummary } from '../../shared/session'
import { showSession } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { useDraft } from '../composer/drafts'
import { useView } from '../session/view'
import { ProblemNote } from '../ui/problem-note'
import { endedAtLimit, isLimit } from './limit'

export function ContinueNotes({ session }: { session: SessionSummary }) {
  const key = sessionKey(session)
  const continuedIn = useSessions(({ marks }) => marks[key]?.continuedIn)
  const turnFailed = useView(({ transcript }) => endedAtLimit(transcript.active.rows))
  const refused = useDraft(key, ({ problem }) => problem !== undefined && isLimit(problem))
  const values = { agent: agentName(session.agent) }
  return (
    <>
      {(turnFailed || refused) && (
        <ProblemNote
          tone="quiet"
          session={session}
          problem={{ key: 'handoff.atLimit', values, remedies: ['continue'] }}
        />
      )}
      {continuedIn?.map((other) => (
        <Successor key={other} of={other} />
      ))}
    </>
  )
}

function Successor({ of: key }: { of: string }) {
  const listed = useSessions(({ byKey }) => byKey.get(key))
  if (!listed) return null
  return (
    <button
      type="button"
      className="flex max-w-full shrink-0 cursor-pointer items-center gap-1.5 self-start rounded-md px-1 text-sm text-soft hover:text-ink"
      onClick={() => showSession(listed)}
    >
      <CornerDownRight aria-hidden size={13} className="shrink-0 text-faint" />
      <span className="shrink-0">{t('handoff.continuedIn', { agent: agentName(listed.agent) })}</span>{' '}
      <span className="truncate text-accent">{listed.title ?? t('common.untitled')}</span>
    </button>
  )
}
