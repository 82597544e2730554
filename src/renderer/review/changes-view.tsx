/** Shows git's answer, or where git has none, the log's own edits or the reason. */
import { GitCompare } from 'lucide-react'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { Reading, Trouble } from '../inspector/parts'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/empty-state'
import { GitChanges } from './git-changes'
import { LoggedChanges } from './logged-changes'
import { type Choice, showChanges } from './scope'
import { Toolbar } from './toolbar'
import type { Answer } from './use-changes'

interface Props extends Answer {
  session: SessionSummary
  /** Absent until the reader has chosen one. */
  chosen?: Choice
}

export function ChangesView({ session, chosen, changes, problem, refresh }: Props) {
  const scope = chosen ?? changes?.scope
  if (scope?.kind === 'log') return <LoggedChanges session={session} scope={scope} why="log" />
  if (scope && changes?.kind === 'compared') {
    return (
      <GitChanges key={JSON.stringify([session.cwd, scope])} session={session} scope={scope} comparison={changes} />
    )
  }
  if (changes && (scope?.kind === 'turn' || scope?.kind === 'session')) {
    const why = changes.kind === 'no-git' ? 'no-git' : 'no-snapshot'
    return <LoggedChanges key={JSON.stringify(scope)} session={session} scope={scope} why={why} />
  }
  const toSession = (
    <Button onClick={() => showChanges(session, { kind: 'session' })}>{t('review.scope.session')}</Button>
  )
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Toolbar session={session} scope={scope} />
      {changes && changes.kind !== 'compared' && changes.kind !== 'no-snapshot' ? (
        <EmptyState
          icon={GitCompare}
          title={t('review.nothingToCompare')}
          text={t(`review.none.${session.folderMissing ? 'no-folder' : changes.kind}`)}
        >
          {toSession}
        </EmptyState>
      ) : (
        <div className="px-3">
          {problem ? <Trouble problem={problem} retry={refresh} /> : <Reading text={t('review.waiting')} />}
        </div>
      )}
    </div>
  )
}
