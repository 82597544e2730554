import { clsx } from 'clsx'
import { CircleAlert, Info, ShieldQuestion, X } from 'lucide-react'
import type { Problem } from '../../shared/problem'
import { say, t } from '../app/preferences'
import { remedyAction, type Subject } from '../app/remedies'
import { report } from '../app/toasts'
import { Button, IconButton } from './button'

const tones = {
  failed: { box: 'border-failed/30 bg-failed/6', icon: 'text-failed' },
  waiting: { box: 'border-waiting/30 bg-waiting/6', icon: 'text-waiting' },
  quiet: { box: 'bg-sunken', icon: 'text-faint' },
}

interface Props extends Subject {
  problem: Problem
  tone?: keyof typeof tones
  /** Has a screen reader say it when it appears. */
  announce?: boolean
  onDismiss?: () => void
}

/** What happened, its source's own words, and a button for each next step. */
export function ProblemNote({
  problem,
  // Having to connect first is no fault.
  tone: given = problem.remedies?.includes('connect') ? 'quiet' : 'failed',
  announce = given === 'failed',
  onDismiss,
  ...subject
}: Props) {
  // Nothing has gone wrong: it is a question.
  const asksTrust = problem.remedies?.includes('trust')
  const tone = asksTrust ? 'waiting' : given
  const Icon = asksTrust ? ShieldQuestion : tone === 'quiet' ? Info : CircleAlert
  return (
    <div
      role={announce ? 'alert' : undefined}
      className={clsx(
        'flex flex-wrap items-start gap-x-2.5 gap-y-1 rounded-lg border py-1.5 pr-1.5 pl-3',
        tones[tone].box,
      )}
    >
      <Icon aria-hidden size={15} className={clsx('mt-1.5 shrink-0', tones[tone].icon)} />
      <div className="min-w-0 flex-1 basis-48 py-1">
        <p className="line-clamp-12 wrap-anywhere">{say(problem)}</p>
        {asksTrust && problem.detail && <p className="mt-1.5 text-soft">{t('trust.runs')}</p>}
        {problem.detail && (
          <pre
            tabIndex={0}
            className="mt-1 max-h-36 overflow-auto font-mono text-code wrap-anywhere whitespace-pre-wrap text-soft"
          >
            {problem.detail}
          </pre>
        )}
      </div>
      <div className="ml-auto flex gap-1.5">
        {problem.remedies?.map((remedy) => {
          const action = remedyAction(remedy, problem, subject)
          return (
            action && (
              <Button key={remedy} onClick={() => void Promise.try(action).catch(report)}>
                {t(`common.remedy.${remedy}`)}
              </Button>
            )
          )
        })}
        {onDismiss && <IconButton icon={X} label={t('common.dismiss')} onClick={onDismiss} />}
      </div>
    </div>
  )
}
