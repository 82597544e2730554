/** Context fill, tokens, cost and quota. Each shows only where the agent gives it. */
import { clsx } from 'clsx'
import { Gauge } from 'lucide-react'
import { useId } from 'react'
import type { QuotaMeter } from '../../shared/live'
import type { Usage } from '../../shared/items'
import { t } from '../app/preferences'
import { useView } from '../session/view'
import { compactNumber, fullTime, money } from '../ui/format'

/** From this share on, a full context or a spent quota is worth the user's attention. */
const nearlySpent = 0.85

export function Meters({ quota = [] }: { quota?: readonly QuotaMeter[] }) {
  const id = useId()
  const usage = useView(({ transcript }) => transcript.usage) ?? {}
  const lines = linesOf(usage, quota)
  if (lines.length === 0) return null
  const { contextUsed, contextSize } = usage
  const fill = contextUsed !== undefined && contextSize ? Math.min(1, contextUsed / contextSize) : undefined
  const left = Math.min(...quota.map(({ remaining }) => remaining))
  return (
    <>
      <button
        type="button"
        popoverTarget={id}
        title={t('composer.usage.title')}
        className="flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 text-sm text-faint tabular-nums hover:bg-hover"
      >
        <span className="sr-only">{t('composer.usage.title')}</span>
        {fill === undefined ? <Gauge aria-hidden size={14} /> : <Ring fill={fill} />}
        {fill === undefined ? contextUsed !== undefined && compactNumber(contextUsed) : percent(fill)}
        {1 - left >= nearlySpent && (
          <span className="text-waiting">{t('composer.usage.quotaLow', { share: percent(left) })}</span>
        )}
      </button>
      <dl
        id={id}
        popover="auto"
        className="inset-auto mb-1.5 grid-cols-[auto_auto] gap-x-6 gap-y-1 rounded-lg border border-line-strong bg-raised px-3 py-2 text-sm text-ink shadow-float [position-area:top_span-left] open:grid"
      >
        {lines.map(([name, value], index) => (
          <div key={index} className="contents">
            <dt className="text-soft">{name}</dt>
            <dd className="text-right tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
    </>
  )
}

function linesOf({ contextUsed, contextSize, tokens, cost }: Usage, quota: readonly QuotaMeter[]): [string, string][] {
  const lines: [string, string][] = []
  if (contextUsed !== undefined) {
    const used = compactNumber(contextUsed)
    const fill = contextSize ? t('composer.usage.fill', { used, size: compactNumber(contextSize) }) : used
    lines.push([t('composer.usage.context'), fill])
  }
  for (const name of ['input', 'cacheRead', 'cacheWrite', 'output'] as const) {
    if (tokens?.[name]) lines.push([t(`composer.usage.${name}`), compactNumber(tokens[name])])
  }
  if (cost) lines.push([t('composer.usage.cost'), money(cost)])
  for (const { label, remaining, resetsAt } of quota) {
    const values = { share: percent(remaining), time: fullTime(resetsAt ?? 0) }
    lines.push([label, t(values.time ? 'composer.usage.leftUntil' : 'composer.usage.left', values)])
  }
  return lines
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}

function Ring({ fill }: { fill: number }) {
  return (
    <svg aria-hidden viewBox="0 0 14 14" className="size-3.5 -rotate-90 fill-none stroke-2">
      <circle cx="7" cy="7" r="5.5" className="stroke-line-strong" />
      <circle
        cx="7"
        cy="7"
        r="5.5"
        pathLength="1"
        strokeDasharray={`${fill} 1`}
        className={clsx(fill >= nearlySpent ? 'stroke-waiting' : 'stroke-soft')}
      />
    </svg>
  )
}
