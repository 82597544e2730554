import type { Days, Grouping, Measure } from '../../shared/usage'
import { agentName, t, usePreferences } from '../app/preferences'
import { baseName, compactNumber, money, shortPath } from '../ui/format'

export function figure(value: number, measure: Measure): string {
  if (measure !== 'cost') return compactNumber(Math.round(value))
  return money({ amount: value, currency: 'USD' })
}

export function exactly(value: number): string {
  return value.toLocaleString(usePreferences.getState().language)
}

export function nameOf(grouping: Grouping, name: string | undefined): string {
  if (name === undefined) return t('usage.chart.others')
  if (grouping === 'project') return baseName(shortPath(name)) || t('rail.noFolder')
  return grouping === 'agent' ? agentName(name) : name || t('usage.unknown')
}

const formats = new Map<string, Intl.DateTimeFormat>()

/** A day is already the user's, so it is written in no zone. */
export function daysText(
  { since, until }: Days,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' },
): string {
  const { language } = usePreferences.getState()
  const key = language + JSON.stringify(options)
  const format = formats.get(key) ?? new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' })
  formats.set(key, format)
  return format.formatRange(Date.parse(since), Date.parse(until))
}
