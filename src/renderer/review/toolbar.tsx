import { GitCommitHorizontal, GitMerge } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionSummary } from '../../shared/session'
import { runCommand } from '../app/commands'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { Select } from '../ui/select'
import { type Choice, showChanges } from './scope'

const kinds = ['turn', 'session', 'uncommitted', 'branch', 'log'] as const

interface Props {
  session: SessionSummary
  scope: Choice | undefined
  /** Where what is shown comes from. */
  source?: string
  committable?: boolean
  summary?: ReactNode
  children?: ReactNode
}

let hadFocus = false

/** Each view draws its own toolbar, so the choice of scope hands the focus on to the one that replaces it. */
function handFocusOn(toolbar: HTMLElement | null) {
  const select = toolbar?.querySelector('select')
  if (hadFocus) select?.focus()
  return () => {
    hadFocus = select?.contains(document.activeElement) === true
    queueMicrotask(() => (hadFocus = false))
  }
}

export function Toolbar({ session, scope, source, committable, summary, children }: Props) {
  const isNamedTurn = scope?.kind === 'turn' && scope.turn !== undefined
  const choices = [
    ...(isNamedTurn ? [{ value: 'named', name: t('review.scope.named') }] : []),
    ...kinds.map((kind) => ({
      value: kind,
      name: t(`review.scope.${kind}`),
      description: t(`review.scopeHint.${kind}`),
    })),
  ]
  function choose(value: string): void {
    const kind = kinds.find((one) => one === value)
    if (kind) showChanges(session, { kind })
  }
  return (
    <div ref={handFocusOn} className="@container shrink-0 px-3 pt-2 pb-1.5">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 @max-md:gap-x-1.5">
        <Select
          label={t('review.show')}
          value={isNamedTurn ? 'named' : (scope?.kind ?? 'uncommitted')}
          choices={choices}
          onChange={choose}
          className="font-medium"
        />
        {summary}
        <div className="ml-auto flex items-center gap-0.5">
          {children}
          {session.worktree && !session.folderMissing && (
            <Button
              icon={GitMerge}
              className="ml-1.5"
              title={t('command.mergeWorktree')}
              onClick={() => runCommand('mergeWorktree')}
            >
              <span className="@max-3xl:sr-only">{t('command.mergeWorktree')}</span>
            </Button>
          )}
          {committable && (
            <Button
              icon={GitCommitHorizontal}
              className="ml-1.5 @max-md:ml-0 @max-md:px-1.5"
              title={t('command.commit')}
              onClick={() => runCommand('commit')}
            >
              <span className="@max-md:sr-only">{t('command.commit')}</span>
            </Button>
          )}
        </div>
      </div>
      <p className="min-h-4 px-0.5 pt-1.5 text-xs text-faint">{source}</p>
    </div>
  )
}
