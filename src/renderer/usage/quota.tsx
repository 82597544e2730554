import { clsx } from 'clsx'
import type { QuotaMeter } from '../../shared/live'
import type { Quota } from '../../shared/usage'
import { percentOf, quotaName } from '../../shared/usage-wording'
import { useLiveStates } from '../app/live'
import { agentName, t } from '../app/preferences'
import { AgentMark } from '../ui/agent-mark'
import { fullTime } from '../ui/format'
import { useNow } from '../ui/use-now'

/** Below this, a limit is worth the user's attention. */
const nearlySpent = 0.15

/** What connected agents report, and for the others what they last logged. */
export function Quotas({ logged, only }: { logged: Quota[]; only?: string }) {
  const now = useNow(60_000)
  const reporting = Object.values(useLiveStates()).filter(({ quota }) => quota.length > 0)
  const live = new Map(reporting.sort((a, b) => a.revision - b.revision).map(({ agent, quota }) => [agent, quota]))
  const meters: (QuotaMeter & { agent: string; at?: number })[] = [
    ...[...live].flatMap(([agent, quota]) => quota.map((meter) => ({ agent, ...meter }))),
    ...logged.filter(({ agent }) => !live.has(agent)).map((quota) => ({ ...quota, label: quotaName(quota, t) })),
  ].filter(({ agent, resetsAt = Infinity }) => agent === (only ?? agent) && resetsAt > now)
  if (meters.length === 0) return null
  return (
    <section aria-label={t('usage.quota.title')} className="grid grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] gap-3">
      {meters.map(({ agent, label, remaining, resetsAt, at }, index) => (
        <div key={index} className="rounded-xl border bg-raised px-4 py-3 shadow-card">
          <p className="flex items-center gap-1.5">
            <AgentMark agent={agent} />
            <span className="flex-1 truncate">
              <span className="font-medium">{agentName(agent)}</span> <span className="text-soft">{label}</span>
            </span>
            <span className={clsx('font-medium tabular-nums', remaining <= nearlySpent && 'text-waiting')}>
              {t('composer.usage.left', { share: percentOf(remaining) })}
            </span>
          </p>
          <div aria-hidden className="my-2 h-1.5 rounded-full bg-selected">
            <div
              className={clsx('h-full rounded-full', remaining <= nearlySpent ? 'bg-waiting' : 'bg-accent/80')}
              style={{ width: `${100 * remaining}%` }}
            />
          </div>
          <p className="flex flex-wrap justify-between gap-x-3 text-xs text-faint">
            <span>{resetsAt ? t('usage.quota.resets', { time: fullTime(resetsAt) }) : ''}</span>
            <span>{at ? t('usage.quota.asOf', { time: fullTime(at) }) : t('usage.quota.live')}</span>
          </p>
        </div>
      ))}
    </section>
  )
}
