/** The chart's geometry: which days each bar stands for, and where the lines behind them go. */
import { addDays, type Chart, type Days } from '../../shared/usage'

export type Unit = 'day' | 'week' | 'month'

export interface Bar extends Days {
  /** In the order of the series. */
  values: number[]
  sum: number
}

const dayMs = 24 * 60 * 60 * 1000
const mostBars = 92

/** Covers the whole span, so a quiet day leaves a gap. Weeks start on Monday. */
export function barsOf({ days, series }: Chart, span: Days): { unit: Unit; bars: Bar[] } {
  const length = (Date.parse(span.until) - Date.parse(span.since)) / dayMs + 1
  const unit = length <= mostBars ? 'day' : length <= 7 * mostBars ? 'week' : 'month'
  const bars: Bar[] = []
  let next = 0
  for (let since = span.since; since <= span.until;) {
    const end = lastDayOf(since, unit)
    const until = end < span.until ? end : span.until
    const first = next
    while ((days[next] ?? '9') <= until) next++
    const values = series.map((one) => total(one.values.slice(first, next)))
    bars.push({ since, until, values, sum: total(values) })
    since = addDays(until, 1)
  }
  return { unit, bars }
}

function lastDayOf(day: string, unit: Unit): string {
  const date = new Date(day)
  if (unit === 'month') return new Date(date.setUTCMonth(date.getUTCMonth() + 1, 0)).toISOString().slice(0, 10)
  return unit === 'week' ? addDays(day, (7 - date.getUTCDay()) % 7) : day
}

function total(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0)
}

/** Round values from zero up to the first at or above `highest`. */
export function ticksUpTo(highest: number): number[] {
  if (!(highest > 0)) return [0]
  const power = 10 ** Math.floor(Math.log10(highest / 4))
  const step = power * ([1, 2, 5].find((factor) => factor * power * 4 >= highest) ?? 10)
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step)
}
