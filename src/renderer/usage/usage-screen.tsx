import { clsx } from 'clsx'
import { ChartColumn, CirclePause } from 'lucide-react'
import type { UsageProgress } from '../../shared/usage'
import { costNote } from '../../shared/usage-wording'
import { agentName, say, t, usePreferences } from '../app/preferences'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/empty-state'
import { ProblemNote } from '../ui/problem-note'
import { Breakdown } from './breakdown'
import { Chart } from './chart'
import { choose, unfiltered } from './choice'
import { Header } from './header'
import { Quotas } from './quota'
import { Totals } from './totals'
import { type Shown, useReport } from './use-report'

export function UsageScreen() {
  const { shown, problem, loading, progress, reload, cancel } = useReport()
  return (
    <>
      <Header reload={reload} />
      <div className="relative flex min-h-0 flex-1 flex-col">
        <div aria-busy={loading} className={clsx('@container flex-1 overflow-y-auto', progress && 'opacity-50')}>
          <div className="mx-auto flex min-h-full max-w-5xl flex-col gap-5 p-6">
            {shown && <Report shown={shown} />}
            {problem && <ProblemNote problem={{ ...problem, remedies: ['retry'] }} retry={reload} />}
            {!shown && !problem && !loading && (
              <EmptyState icon={CirclePause} title={t('usage.cancelled')} text={t('usage.cancelledText')}>
                <Button onClick={reload}>{t('usage.carryOn')}</Button>
              </EmptyState>
            )}
          </div>
        </div>
        {(progress || (loading && !shown)) && <Progress progress={progress} cancel={cancel} />}
      </div>
    </>
  )
}

function Report({ shown }: { shown: Shown }) {
  const { language, agents } = usePreferences()
  const { agent, model, project, since } = shown.filter
  const unread = agents.filter(({ id, custom }) => custom && id === (agent ?? id)).map(({ name }) => name)
  const notCounted =
    unread.length > 0 && t('usage.notCounted', { agents: new Intl.ListFormat(language).format(unread) })
  const quotas = <Quotas logged={shown.quota} only={agent} />
  return (
    <>
      {shown.problems.map(({ agent: whose, problem }, index) => (
        <ProblemNote
          key={index}
          tone="waiting"
          problem={{
            key: 'usage.about',
            values: { agent: agentName(whose), text: say(problem) },
            detail: problem.detail,
          }}
        />
      ))}
      {shown.chart.days.length === 0 ? (
        <>
          {quotas}
          <EmptyState icon={ChartColumn} title={t('usage.empty')} text={notCounted || t('usage.emptyText')}>
            {(agent ?? model ?? project) !== undefined && (
              <Button onClick={() => choose(unfiltered)}>{t('usage.clearAll')}</Button>
            )}
            {since && <Button onClick={() => choose({ period: undefined })}>{t('usage.showAll')}</Button>}
          </EmptyState>
        </>
      ) : (
        <>
          <div>
            <div className="overflow-hidden rounded-xl border bg-raised shadow-card">
              <Totals total={shown.total} />
              <Chart shown={shown} />
            </div>
            <p className="mt-2 px-1 text-xs text-faint">
              {costNote(shown, agentName, t, language)} {notCounted}
            </p>
          </div>
          {quotas}
          <Breakdown shown={shown} />
        </>
      )}
    </>
  )
}

function Progress({ progress, cancel }: { progress?: UsageProgress; cancel: () => void }) {
  const { done = 0, total = 0 } = progress ?? {}
  return (
    <div className="absolute top-1/3 left-1/2 flex w-80 -translate-x-1/2 items-center gap-4 rounded-xl border border-line-strong bg-raised py-3 pr-3 pl-4 shadow-float transition-opacity delay-300 starting:opacity-0">
      <div className="min-w-0 flex-1">
        <p className="truncate text-sm tabular-nums">
          {progress ? t('usage.progress', { done, total }) : t('usage.reading')}
        </p>
        <progress
          aria-label={t('usage.reading')}
          value={done}
          max={total || 1}
          className="mt-1.5 block h-1 w-full overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-selected [&::-webkit-progress-value]:bg-accent"
        />
      </div>
      <Button onClick={cancel}>{t('common.cancel')}</Button>
    </div>
  )
}
