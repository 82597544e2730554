import { useEffect, useRef } from 'react'
import type { LiveState } from '../../shared/live'
import { isLinkDown } from '../../shared/machines'
import type { Problem } from '../../shared/problem'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { isOnline, useMachines } from '../app/machines'
import { t } from '../app/preferences'
import { usePresence } from '../app/presences'
import { LinkNote } from '../machines/link-state'
import { ProgramNote } from '../presence/program-note'
import { ProblemNote } from '../ui/problem-note'
import { RemovedNote } from '../worktree/removed-note'
import { draftOf, editDraft, useDraft } from './drafts'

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
  const isReached = useMachines(() => isOnline(session.machine))
  const isUnreached = refused !== undefined && isLinkDown(refused)
  const isMoot = isUnreached || (reconnected && refused?.remedies?.includes('reconnect'))
  const refusal = isMoot ? undefined : refused
  const failure = live?.phase.kind === 'failed' ? live.phase.problem : undefined
  const presence = usePresence(key)
  // The note on that program says what to do about it.
  const named = (problem: Problem): Problem =>
    presence?.program && problem.key === 'chat.held' ? { ...problem, key: 'presence.notSent' } : problem
  const subject = { session, retry, trusted: connect }

  // A refusal is out of date once the folder has been located.
  const cwd = useRef(session.cwd)
  useEffect(() => {
    if (cwd.current !== session.cwd) editDraft(key, { problem: undefined })
    cwd.current = session.cwd
  }, [key, session.cwd])

  // And one for a program that had the session open, once that has let go.
  const isHeld = presence?.program !== undefined
  useEffect(() => {
    if (!isHeld && draftOf(key).problem?.key === 'chat.held') editDraft(key, { problem: undefined })
  }, [key, isHeld])

  const removed = session.folderMissing && session.worktree
  const standing = failure || refusal || removed ? undefined : standingNote(session)
  return (
    <>
      <LinkNote machine={session.machine} />
      {isUnreached && !isReached && (
        <p role="alert" className="px-1 text-sm text-failed">
          {t('machines.notDone', { machine: session.machine })}
        </p>
      )}
      {failure && <ProblemNote problem={named(failure)} {...subject} />}
      {refusal && refusal.key !== failure?.key && (
        <ProblemNote problem={named(refusal)} onDismiss={() => editDraft(key, { problem: undefined })} {...subject} />
      )}
      {standing && <ProblemNote tone={session.folderMissing ? 'waiting' : 'quiet'} problem={standing} {...subject} />}
      {removed && <RemovedNote place={session} worktree={removed} />}
      {presence?.program && <ProgramNote presence={presence} program={presence.program} />}
    </>
  )
}

function standingNote({ folderMissing, cwd, hint }: SessionSummary): Problem | undefined {
  return folderMissing ? { key: 'chat.folderMissing', values: { folder: cwd }, remedies: ['locate-folder'] } : hint
}
