/** Tokens added up over the agents' logs. Days are written as 2026-03-01, and money is in US dollars. */
import type { TokenCounts } from './items'
import type { Problem } from './problem'
import type { SessionRef } from './session'

export const tokenKinds = ['input', 'cacheRead', 'cacheWrite', 'output'] as const
export type TokenKind = (typeof tokenKinds)[number]

export interface Tally extends Required<TokenCounts> {
  calls: number
  /** Absent where no agent logged any. */
  cost?: number
  /** How many of the tokens no logged cost covers. */
  unpriced: number
}

export const groupings = ['agent', 'model', 'project'] as const
export type Grouping = (typeof groupings)[number]

/** Both are included. */
export interface Days {
  since: string
  until: string
}

/** An empty model or project stands for the calls that name none. */
export type UsageFilter = Partial<Days & Record<Grouping, string>>

export interface DayTally extends Tally {
  day: string
}

export interface SessionTally extends SessionRef, Tally {
  project: string
  title?: string
  /** It cannot be opened, as when only its subagents' logs are left. */
  gone?: boolean
}

export interface Quota {
  agent: string
  /** The agent's name for the limit, where it has more than one for a window. */
  name?: string
  windowMinutes?: number
  /** From 0 to 1. */
  remaining: number
  /** Epoch milliseconds, like `at`. */
  resetsAt?: number
  /** When the agent was told. */
  at: number
}

export interface Chart {
  /** Oldest first, without those on which nothing was used. */
  days: string[]
  series: Series[]
}

/** One part of each day: an agent, a model or a project. */
export interface Series {
  /** Absent for the sum of those that are too small to have a series. */
  name?: string
  /** In the order of the chart's days. */
  values: number[]
}

export type Measure = 'tokens' | TokenKind | 'cost'

export interface UsageReport {
  total: Tally
  /** Oldest first, without the days on which nothing was used. Every other list has the largest first. */
  days: DayTally[]
  projects: (Tally & { project: string })[]
  agents: (Tally & { agent: string })[]
  models: (Tally & { model: string })[]
  /** Only the largest, out of `sessionCount`. */
  sessions: SessionTally[]
  sessionCount: number
  /** The limits that have not been reset since they were logged. */
  quota: Quota[]
  /** Why some calls are missing. */
  problems: { agent: string; problem: Problem }[]
}

export interface UsageProgress {
  /** In sessions. */
  done: number
  total: number
}

export function tokensIn({ input, output, cacheRead = 0, cacheWrite = 0 }: TokenCounts): number {
  return input + output + cacheRead + cacheWrite
}

export function measured(tally: Tally, measure: Measure): number {
  return measure === 'tokens' ? tokensIn(tally) : (tally[measure] ?? 0)
}

export function emptyTally(): Tally {
  return { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, calls: 0, unpriced: 0 }
}

export function addTally(sum: Tally, more: Tally): void {
  sum.input += more.input
  sum.cacheRead += more.cacheRead
  sum.cacheWrite += more.cacheWrite
  sum.output += more.output
  sum.calls += more.calls
  sum.unpriced += more.unpriced
  if (more.cost !== undefined) sum.cost = (sum.cost ?? 0) + more.cost
}

/** No zone's offset is finer than this. */
const quarterHour = 15 * 60 * 1000

/** Tells the day of a time in a zone, by default this process's. */
export function calendar(timeZone?: string): (time: number) => string {
  // Swedish dates are written as ISO's are.
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' })
  const days = new Map<number, string>()
  return (time) => {
    const quarter = Math.floor(time / quarterHour)
    let day = days.get(quarter)
    if (day === undefined) days.set(quarter, (day = format.format(time)))
    return day
  }
}

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * 96 * quarterHour).toISOString().slice(0, 10)
}
