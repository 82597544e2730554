import { clsx } from 'clsx'
import { type KeyboardEvent, useId, useMemo, useState } from 'react'
import { addDays, groupings, type Series } from '../../shared/usage'
import { t } from '../app/preferences'
import { shortPath } from '../ui/format'
import { Select } from '../ui/select'
import { type Bar, barsOf, ticksUpTo, type Unit } from './bars'
import { choose, useChoice } from './choice'
import type { Shown } from './use-report'
import { daysText, figure, nameOf } from './wording'

/** None is near the colours that mean waiting or failed. */
const colours = [
  'light-dark(#5b60dd, #8389f5)',
  'light-dark(#2ba89c, #45c2b5)',
  'light-dark(#c070d6, #cd8be0)',
  'light-dark(#6db4ee, #5aa5e6)',
  'light-dark(#8bb84a, #a3c96b)',
  'light-dark(#44507a, #c9d0ec)',
]
const ofOthers = 'light-dark(#c3c5cb, #575a62)'

function colourOf({ name }: Series, index: number): string | undefined {
  return name === undefined ? ofOthers : colours[index]
}

const labelCount = 7
const shortestSpan = 7

export function Chart({ shown }: { shown: Shown }) {
  const { chart, filter, measure, grouping, today } = shown
  const { unit, bars } = useMemo(() => {
    const [first = today, last = today] = [chart.days[0], chart.days.at(-1)]
    const until = filter.until ?? (last > today ? last : today)
    const latestStart = addDays(until, 1 - shortestSpan)
    return barsOf(chart, { since: filter.since ?? (first < latestStart ? first : latestStart), until })
  }, [chart, filter, today])
  const title = t(`usage.chart.${unit}`, { measure: t(`usage.measure.${measure}`) })
  const chosen = useChoice((choice) => choice.grouping)
  return (
    <section aria-label={title} className="px-4 pt-2.5 pb-3">
      <div className="flex items-center justify-between gap-3">
        <h2 className="font-medium">{title}</h2>
        <Select
          quiet
          className="-mr-2"
          label={t('usage.chart.split')}
          value={chosen}
          choices={groupings.map((value) => ({ value, name: t(`usage.chart.${value}`) }))}
          onChange={(value) => choose({ grouping: groupings.find((name) => name === value) })}
        />
      </div>
      <Plot shown={shown} bars={bars} unit={unit} title={title} />
      <ul className="mt-2 flex min-h-4.5 flex-wrap gap-x-4 gap-y-1 pl-12 text-sm text-soft">
        {chart.series.map((series, index) => (
          <li
            key={index}
            title={grouping === 'project' ? shortPath(series.name ?? '') : undefined}
            className="flex max-w-56 items-center gap-1.5"
          >
            <Swatch colour={colourOf(series, index)} />
            <span className="truncate">{nameOf(grouping, series.name)}</span>
          </li>
        ))}
      </ul>
    </section>
  )
}

function Plot({ shown, bars, unit, title }: { shown: Shown; bars: Bar[]; unit: Unit; title: string }) {
  const { chart, measure, picked } = shown
  const hint = useId()
  const [pointed, setPointed] = useState<number>()
  const [stop, setStop] = useState(Infinity)
  const ticks = ticksUpTo(Math.max(...bars.map(({ sum }) => sum)))
  const top = ticks.at(-1) || 1
  const last = bars.length - 1
  const labelEvery = Math.ceil(bars.length / labelCount)
  const labelFormat = { month: 'short', [unit === 'month' ? 'year' : 'day']: 'numeric' } as const

  function onKeyDown(event: KeyboardEvent<HTMLElement>, index: number) {
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key]
    if (event.key === 'Escape' && picked) choose({ picked: undefined })
    else if (next === undefined || event.altKey) return
    else event.currentTarget.parentElement?.querySelectorAll('button')[next]?.focus()
    event.preventDefault()
  }

  const detail = pointed === undefined ? undefined : bars[pointed]
  return (
    <div className="relative mt-4 mb-7 ml-12 h-48 text-xs text-faint tabular-nums">
      {ticks.map((tick) => (
        <div
          key={tick}
          aria-hidden
          className={clsx('absolute inset-x-0 border-t', tick === 0 ? 'border-line-strong' : 'border-dashed')}
          style={{ bottom: `${(100 * tick) / top}%` }}
        >
          <span className="absolute -top-2 right-full pr-2 whitespace-nowrap">
            {figure(tick, measure).replace(/\.00$/, '')}
          </span>
        </div>
      ))}
      <p id={hint} hidden>
        {t('usage.chart.keys')}
      </p>
      <div role="toolbar" aria-label={title} aria-describedby={hint} className="absolute inset-0 flex">
        {bars.map((bar, index) => {
          const { since, until, sum, values } = bar
          const isPicked = picked !== undefined && picked.since <= until && picked.until >= since
          return (
            <button
              key={since}
              type="button"
              aria-label={`${daysText(bar)}: ${figure(sum, measure)}`}
              aria-pressed={isPicked}
              tabIndex={index === Math.min(stop, last) ? 0 : -1}
              onClick={() => choose(isPicked ? { picked: undefined } : { picked: { since, until }, tab: 'session' })}
              onKeyDown={(event) => onKeyDown(event, index)}
              onPointerEnter={() => setPointed(index)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={() => {
                setStop(index)
                setPointed(index)
              }}
              onBlur={() => setPointed(undefined)}
              className="relative flex min-w-0 flex-1 items-end justify-center rounded-t-sm hover:bg-hover"
            >
              <span
                className={clsx(
                  'mb-px flex w-[68%] max-w-9 flex-col-reverse gap-px overflow-hidden rounded-t-[3px]',
                  picked && !isPicked && 'opacity-30',
                )}
                style={{ height: `${(100 * sum) / top}%`, minHeight: sum > 0 ? 2 : 0 }}
              >
                {chart.series.map((series, part) => {
                  const flexGrow = (100 * (values[part] ?? 0)) / sum
                  return flexGrow > 0 && <span key={part} style={{ flexGrow, background: colourOf(series, part) }} />
                })}
              </span>
            </button>
          )
        })}
      </div>
      {bars.map(
        ({ since }, index) =>
          (last - index) % labelEvery === 0 && (
            <span
              key={since}
              aria-hidden
              className="absolute top-full mt-1.5 -translate-x-1/2 whitespace-nowrap"
              style={{ left: `min(${(100 * (index + 0.5)) / bars.length}%, 100% - 1rem)` }}
            >
              {daysText({ since, until: since }, labelFormat)}
            </span>
          ),
      )}
      {detail && <Detail shown={shown} bar={detail} index={pointed ?? 0} count={bars.length} />}
    </div>
  )
}

/** Beside its bar, on the side that has more room. */
function Detail({ shown, bar, index, count }: { shown: Shown; bar: Bar; index: number; count: number }) {
  const { chart, measure, grouping } = shown
  const place =
    index < count / 2 ? { left: `${(100 * (index + 1)) / count}%` } : { right: `${100 - (100 * index) / count}%` }
  return (
    <div
      role="tooltip"
      style={place}
      className="pointer-events-none absolute top-0 z-10 mx-1.5 w-56 space-y-1 rounded-lg border border-line-strong bg-raised px-3 py-2 text-sm text-ink shadow-float"
    >
      <p className="flex justify-between gap-3 font-medium">
        <span>{daysText(bar)}</span>
        <span>{figure(bar.sum, measure)}</span>
      </p>
      {chart.series.map((series, part) => {
        const value = bar.values[part] ?? 0
        return (
          value > 0 && (
            <p key={part} className="flex items-center gap-1.5 text-soft">
              <Swatch colour={colourOf(series, part)} />
              <span className="flex-1 truncate normal-nums">{nameOf(grouping, series.name)}</span>
              {figure(value, measure)}
            </p>
          )
        )
      })}
    </div>
  )
}

function Swatch({ colour }: { colour?: string }) {
  return <span aria-hidden className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />
}
