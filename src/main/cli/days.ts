import { startOfDay } from '../../shared/days'
import { type Flags, Misuse } from './command'

/** `--since` and `--until` as epoch milliseconds. Both days count, so `until` is when the day after begins. */
export function daysOf(flags: Flags): { since?: number; until?: number } {
  const [since, until] = (['since', 'until'] as const).map((option, later) => {
    const value = flags[option]
    if (value === undefined) return undefined
    const time = startOfDay(value, later)
    if (time === undefined) throw new Misuse({ key: 'search.badDay', values: { option: `--${option}`, value } })
    return time
  })
  if (since !== undefined && until !== undefined && until <= since) throw new Misuse({ key: 'search.backwardDays' })
  return { since, until }
}
