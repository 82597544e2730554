import { useId } from 'react'
import { type Measure, measured, type Tally, tokenKinds, tokensIn } from '../../shared/usage'
import { percentOf } from '../../shared/usage-wording'
import { t } from '../app/preferences'
import { choose, useChoice } from './choice'
import { exactly, figure } from './wording'

const measures = ['tokens', ...tokenKinds, 'cost'] as const

/** The headline figures. Each is also the switch that puts it in the chart and orders the table by it. */
export function Totals({ total }: { total: Tally }) {
  const name = useId()
  const chosen = useChoice((choice) => choice.measure)
  return (
    <div role="radiogroup" aria-label={t('usage.measure.label')} className="-mr-px grid grid-cols-3 @3xl:grid-cols-6">
      {measures.map((measure) => (
        <label
          key={measure}
          title={measure === 'cost' ? undefined : exactly(measured(total, measure))}
          className="relative min-w-0 border-r border-b bg-sunken/70 px-4 py-3 -outline-offset-2 outline-accent select-none hover:bg-transparent has-checked:bg-transparent has-checked:shadow-[inset_0_-2px_var(--color-accent)] has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={measure === chosen}
            onChange={() => choose({ measure })}
            className="absolute inset-0 size-full appearance-none outline-none"
          />
          <span className="block truncate text-sm text-soft">{t(`usage.measure.${measure}`)}</span>
          <span className="mt-0.5 block truncate text-xl font-semibold tracking-tight">
            {measure === 'cost' && total.cost === undefined ? '–' : figure(measured(total, measure), measure)}
          </span>
          <span className="block truncate text-xs text-faint">{caption(total, measure)}</span>
        </label>
      ))}
    </div>
  )
}

function caption(total: Tally, measure: Measure): string {
  const all = tokensIn(total) || 1
  if (measure === 'tokens') return t('usage.calls', { count: total.calls })
  if (measure !== 'cost') return t('usage.ofTokens', { share: percentOf(total[measure] / all) })
  if (total.cost === undefined) return t('usage.cost.absent')
  return t('usage.cost.covers', { share: percentOf(1 - total.unpriced / all) })
}
