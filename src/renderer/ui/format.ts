/** Times, sizes and paths, as a person would say them. */
import { printableLine } from '../../shared/printable'
import { t, usePreferences } from '../app/preferences'

const second = 1000
const minute = 60 * second
const hour = 60 * minute
const day = 24 * hour

/** Intl formatters are slow to make, and rows format on every render. */
function perLanguage<T>(make: (language: string) => T): () => T {
  const made = new Map<string, T>()
  return () => {
    const { language } = usePreferences.getState()
    const formatter = made.get(language) ?? make(language)
    made.set(language, formatter)
    return formatter
  }
}

const monthAndDay = perLanguage((language) => new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric' }))
const monthAndYear = perLanguage((language) => new Intl.DateTimeFormat(language, { month: 'short', year: 'numeric' }))
const dateAndTime = perLanguage(
  (language) => new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' }),
)
const compact = perLanguage(
  (language) => new Intl.NumberFormat(language, { notation: 'compact', maximumFractionDigits: 1 }),
)

export function relativeTime(time: number, now: number): string {
  const age = now - time
  if (!isTime(time)) return ''
  if (age < minute) return t('common.time.now')
  if (age < hour) return t('common.time.minutes', { count: Math.floor(age / minute) })
  if (age < day) return t('common.time.hours', { count: Math.floor(age / hour) })
  if (age < 30 * day) return t('common.time.days', { count: Math.floor(age / day) })
  return (age < 330 * day ? monthAndDay() : monthAndYear()).format(time)
}

export function fullTime(time: number): string {
  return isTime(time) ? dateAndTime().format(time) : ''
}

function isTime(time: number): boolean {
  return new Date(time).getTime() > 0
}

export function duration(milliseconds: number): string {
  if (milliseconds < 10 * second) return t('common.time.seconds', { count: Math.round(milliseconds / 100) / 10 })
  const seconds = Math.round(milliseconds / second)
  if (seconds < 60) return t('common.time.seconds', { count: seconds })
  return `${t('common.time.minutes', { count: Math.floor(seconds / 60) })} ${t('common.time.seconds', { count: seconds % 60 })}`
}

export function compactNumber(value: number): string {
  return compact().format(value)
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** Relative to `cwd` when it is inside, else with `~` for the home folder. */
export function shortPath(path: string, cwd = ''): string {
  const inside = (folder: string) =>
    folder !== '' && path.startsWith(folder) && /^[\\/]?$/.test(path.charAt(folder.length))
  const { home } = usePreferences.getState()
  if (inside(cwd)) return path.slice(cwd.length + 1) || '.'
  return inside(home) ? `~${path.slice(home.length)}` : path
}

/** The start of a text, on one line. */
export function oneLine(text: string): string {
  return printableLine(text.slice(0, 300))
}
