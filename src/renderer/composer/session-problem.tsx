import type { ChannelState } from '../../shared/channel'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { ProblemNote } from '../ui/problem-note'
import { editDraft, useDraft } from './drafts'

interface Props {
  session: SessionSummary
  channel?: ChannelState
  retry: () => void
}

/** What stands between the user and their next message. One cause often shows in several ways, so only the latest is said. */
export function SessionProblem({ session, channel, retry }: Props) {
  const key = sessionKey(session)
  const refusal = useDraft(key, (draft) => draft.problem)
  const subject = { session, retry }
  if (channel?.phase.kind === 'failed') return <ProblemNote problem={channel.phase.problem} {...subject} />
  if (refusal) {
    return <ProblemNote problem={refusal} onDismiss={() => editDraft(key, { problem: undefined })} {...subject} />
  }
  if (session.folderMissing && !channel) {
    const values = { folder: session.cwd }
    return (
      <ProblemNote
        tone="waiting"
        problem={{ key: 'composer.folderMissing', values, remedies: ['locate-folder'] }}
        {...subject}
      />
    )
  }
  if (session.held) return <ProblemNote tone="quiet" problem={{ key: 'composer.held' }} />
  return session.hint ? <ProblemNote tone="quiet" problem={session.hint} {...subject} /> : null
}
