import { Activity, type ReactNode, useEffect } from 'react'
import { isLinkDown } from '../../shared/machines'
import { type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import { useLiveState } from '../app/live'
import { isOnline, OnMachine } from '../app/machines'
import { useNavigation, useParentScreen } from '../app/navigation'
import { useSessions } from '../app/sessions'
import { SessionComposer } from '../composer/session-composer'
import { TaskDock } from '../inspector/task-dock'
import { Awaited, OfflineScreen } from '../machines/in-place'
import { ChangesPane, useShareBeside } from '../review/changes-pane'
import { CommitCommand } from '../review/commit-command'
import { KeepChanges } from '../review/session-changes'
import { useIsWide } from '../review/use-is-wide'
import { FindBar } from '../search/find-bar'
import { Transcript } from '../transcript/transcript'
import { Boundary } from '../ui/boundary'
import { deferred } from '../ui/deferred'
import { Folder, Moves } from '../ui/path-link'
import { ProblemNote } from '../ui/problem-note'
import { Header } from './header'
import { openView, useView } from './view'

const ContextTab = deferred(async () => (await import('../inspector/context-tab')).ContextTab)

/** From this width on, Changes sits beside the transcript. */
const roomForBoth = 1120

export function SessionScreen({ of: ref }: { of: SessionRef }) {
  const key = sessionKey(ref)
  const listed = useSessions((sessions) => sessions.byKey.get(key))
  const opened = useView(({ summary }) => (summary && sessionKey(summary) === key ? summary : undefined))
  const problem = useView((view) => view.problem)
  const complete = useSessions((sessions) => sessions.complete)
  const connected = useLiveState(ref) !== undefined
  // Only a subagent's session can be opened without being listed, and it takes no prompts.
  const readOnly =
    useParentScreen() !== undefined || (complete && !listed && isOnline(ref.machine) && !connected && !problem)
  const session = listed ?? opened
  useEffect(() => {
    document.title = session?.title ? `${session.title} – Rejoin` : 'Rejoin'
    return () => void (document.title = 'Rejoin')
  }, [session?.title])

  // The composer tells of a link that is down.
  const note = problem && !(session && isLinkDown(problem)) && (
    <div className="column pt-4">
      <ProblemNote problem={{ remedies: ['retry'], ...problem }} session={session} retry={() => openView(ref)} />
    </div>
  )
  if (!session && problem && isLinkDown(problem)) return <OfflineScreen machine={ref.machine} />
  if (!session) return note
  return (
    <OnMachine value={session.machine}>
      <Folder value={session.cwd}>
        <Moves value={session.moves}>
          <KeepChanges session={session}>
            <Header session={session} />
            {note}
            <Panels of={ref} session={session} opened={opened !== undefined}>
              <div className="column pb-1.5 empty:hidden">{opened && <TaskDock />}</div>
              {!readOnly && <SessionComposer session={session} />}
            </Panels>
          </KeepChanges>
          <CommitCommand session={session} />
        </Moves>
      </Folder>
    </OnMachine>
  )
}

interface PanelsProps {
  of: SessionRef
  session: SessionSummary
  opened: boolean
  /** What stays below every tab. */
  children: ReactNode
}

function Panels({ of, session, opened, children }: PanelsProps) {
  const tab = useNavigation((navigation) => navigation.tab)
  const [measure, isWide] = useIsWide(roomForBoth)
  const beside = isWide && tab === 'changes'
  const share = useShareBeside()
  return (
    <div
      ref={tab === 'changes' ? measure : undefined}
      className="relative flex min-h-0 flex-1 flex-col"
      style={{ paddingRight: beside ? `${share}%` : undefined }}
    >
      <div
        id="session-panel"
        role="tabpanel"
        aria-labelledby={`tab-${tab}`}
        className="grid min-h-0 flex-1 grid-cols-1 grid-rows-1"
      >
        {/* It stays laid out behind the other tabs, so that it keeps its place. */}
        <div
          className="relative col-1 row-1 flex flex-col contain-size inert:invisible"
          inert={tab !== 'transcript' && !beside}
        >
          <FindBar session={of} />
          <Boundary>{opened ? <Transcript session={session} /> : <Awaited machine={of.machine} />}</Boundary>
        </div>
        <Activity mode={tab === 'changes' ? 'visible' : 'hidden'}>
          <Boundary>{opened && <ChangesPane session={session} beside={isWide} />}</Boundary>
        </Activity>
        <Activity mode={tab === 'context' ? 'visible' : 'hidden'}>
          <div className="relative col-1 row-1 flex flex-col contain-size">
            <Boundary>{opened && <ContextTab session={session} />}</Boundary>
          </div>
        </Activity>
      </div>
      <Boundary>{children}</Boundary>
    </div>
  )
}
