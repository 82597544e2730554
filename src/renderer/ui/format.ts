/** Times, sizes and paths, as a person would say them. */
import { type Place, thisMachine } from '../../shared/session'
import { useMachines } from '../app/machines'
import { t, usePreferences } from '../app/preferences'

const second = 1000
const minute = 60 * second
const hour = 60 * minute
const day = 24 * hour

const formatters = new Map<string, unknown>()

/** Intl formatters are slow to make, and rows format on every render. */
function formatter<Options, Made>(Kind: new (language: string, options: Options) => Made, options: Options): Made {
  const { language } = usePreferences.getState()
  const key = language + JSON.stringify(options)
  if (!formatters.has(key)) formatters.set(key, new Kind(language, options))
  return formatters.get(key) as Made
}

const dates = (options: Intl.DateTimeFormatOptions) => formatter(Intl.DateTimeFormat, options)
const numbers = (options: Intl.NumberFormatOptions) => formatter(Intl.NumberFormat, options)

export function relativeTime(time: number, now: number): string {
  const age = now - time
  if (!isTime(time)) return ''
  if (age < minute) return t('common.time.now')
  if (age < hour) return t('common.time.minutes', { count: Math.floor(age / minute) })
  if (age < day) return t('common.time.hours', { count: Math.floor(age / hour) })
  if (age < 30 * day) return t('common.time.days', { count: Math.floor(age / day) })
  return dates({ month: 'short', [age < 330 * day ? 'day' : 'year']: 'numeric' }).format(time)
}

export function clockTime(time: number): string {
  return isTime(time) ? dates({ timeStyle: 'medium' }).format(time) : ''
}

export function fullTime(time: number): string {
  return isTime(time) ? dates({ dateStyle: 'medium', timeStyle: 'short' }).format(time) : ''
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
  return numbers({ notation: 'compact', maximumFractionDigits: 1 }).format(value)
}

export function money({ amount, currency }: { amount: number; currency: string }): string {
  // Intl throws on anything but a three-letter code.
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount} ${currency}`
  return numbers({ style: 'currency', currency, maximumFractionDigits: amount < 0.1 ? 4 : 2 }).format(amount)
}

export function baseName(path: string): string {
  return path.split(path.startsWith('/') ? '/' : /[\\/]/).findLast(Boolean) ?? path
}

/** Relative to `cwd` when it is inside, else with `~` for the home folder. */
export function shortPath(path: string, cwd = '', home = usePreferences.getState().home): string {
  const inside = (folder: string) =>
    folder !== '' && path.startsWith(folder) && /^[\\/]?$/.test(path.charAt(folder.length))
  if (inside(cwd)) return path.slice(cwd.length + 1) || '.'
  return inside(home) ? `~${path.slice(home.length)}` : path
}

/** A folder on another machine is written as scp would. */
export function placeName({ machine, cwd }: Place): string {
  if (machine === thisMachine) return shortPath(cwd)
  return `${machine}:${shortPath(cwd, '', useMachines.getState().homes.get(machine) ?? '')}`
}
