/** As it starts in a folder, Gemini CLI deletes that folder's old sessions, as `general.sessionRetention` says. */
import { type Fields, number, string } from '../logs/json'
import { valuesOf } from './settings'

const hour = 60 * 60 * 1000
const units: Record<string, number> = { h: hour, d: 24 * hour, w: 7 * 24 * hour, m: 30 * 24 * hour }

export interface Retention {
  maxAgeMs?: number
  maxCount?: number
}

/** Undefined where nothing is deleted, which is also what comes of a setting that is not valid. */
export function retentionIn(layers: Fields[]): Retention | undefined {
  const setting = (name: string) => valuesOf(layers, `general.sessionRetention.${name}`).at(-1)
  const [maxAge = '30d', maxCount] = [string(setting('maxAge')), number(setting('maxCount'))]
  const maxAgeMs = periodOf(maxAge)
  const least = periodOf(string(setting('minRetention')) ?? '') ?? 24 * hour
  const isValid = (maxAge === '' || (maxAgeMs ?? 0) >= least) && (maxCount ?? 1) >= 1
  return setting('enabled') !== false && isValid ? { maxAgeMs, maxCount } : undefined
}

function periodOf(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d+)([hdwm])$/.exec(text) ?? []
  return Number(count) * (units[unit] ?? 0) || undefined
}
