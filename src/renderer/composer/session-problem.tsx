import { useEffect, useRef } from 'react'
import type { LiveState } from '../../shared/live'
import type { Problem } from '../../shared/problem'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { ProblemNote } from '../ui/problem-note'
import { editDraft, useDraft } from './drafts'

interface Props {
  session: SessionSummary
  live?: LiveState
  retry: () => void
  connect: () => void
}

/** What stands between the user and their next message. One cause often shows in several ways, and is said once. */
export function SessionProblem({ session, live, retry, connect }: Props) {
  const key = sessionKey(session)
  const refused = useDraft(key, (draft) => draft.problem)
  const reconnected = live?.phase.kind === 'idle' || live?.phase.kind === 'working'
  const refusal = reconnected && refused?.remedies?.includes('reconnect') ? undefined : refused
  const failure = live?.phase.kind === 'failed' ? live.phase.problem : undefined
  const subject = { session, retry, trusted: connect }

  // A refusal is out of date once the folder has been located.
  const cwd = useRef(session.cwd)
  useEffect(() => {
    if (cwd.current !== session.cwd) editDraft(key, { problem: undefined })
    cwd.current = session.cwd
  }, [key, session.cwd])

  if (failure || refusal) {
    return (
      <>
        {failure && <ProblemNote problem={failure} {...subject} />}
        {refusal && refusal.key !== failure?.key && (
          <ProblemNote problem={refusal} onDismiss={() => editDraft(key, { problem: undefined })} {...subject} />
        )}
      </>
    )
  }
  const note = standingNote(session)
  return note && <ProblemNote tone={session.folderMissing ? 'waiting' : 'quiet'} problem={note} {...subject} />
}

function standingNote({ folderMissing, cwd, held, hint }: SessionSummary): Problem | undefined {
  if (folderMissing) return { key: 'chat.folderMissing', values: { folder: cwd }, remedies: ['locate-folder'] }
  return held ? { key: 'composer.held' } : hint
}
