/** Adds up what the sessions used, by day, project, agent, model and session. */
import { known } from '../../../shared/rows'
import { localRef, projectOf, type SessionRef, type SessionSummary } from '../../../shared/session'
import {
  addTally,
  type Chart,
  emptyTally,
  type Grouping,
  type Measure,
  measured,
  type Tally,
  tokensIn,
  type UsageFilter,
  type UsageReport,
} from '../../../shared/usage'
import { Folders } from '../library/folders'
import type { Cell, Spending } from './count'
import type { Reading } from './reader'

/** What is known of sessions apart from their calls. */
export interface Directory {
  /** Where that is known without reading anything. */
  listed?(ref: SessionRef): SessionSummary | undefined
  /** Follows the folders that the user has located. Undefined leaves the session out. */
  place(logged: SessionSummary): SessionSummary | undefined
  find(ref: SessionRef): Promise<SessionSummary | undefined>
}

/** One session's use of one model on one day. */
export interface Entry extends Record<Grouping | 'day', string> {
  spending: Spending
  tally: Cell
}

/** As many as there are colours that can be told apart. */
const mostSeries = 6

export async function entriesOf({ spending }: Reading, filter: UsageFilter, directory: Directory): Promise<Entry[]> {
  const { since = '', until = '9', model, project: wanted } = filter
  const folders = new Folders(() => {})
  const checked = new Set<string>()
  const entries: Entry[] = []
  for (const one of spending) {
    const { agent, sessionId, cwd } = one
    const cells = one.cells.filter(
      (cell) => cell.day >= since && cell.day <= until && cell.model === (model ?? cell.model),
    )
    if (cells.length === 0) continue
    const ref = localRef(agent, sessionId)
    let session = directory.listed?.(ref)
    if (!session) {
      if (!checked.has(cwd)) await folders.check(cwd)
      checked.add(cwd)
      session = directory.place({ ...ref, cwd, updatedAt: 0, ...folders.marksOf(cwd) })
    }
    const project = session && projectOf(session)
    if (project === undefined || project !== (wanted ?? project)) continue
    for (const tally of cells)
      entries.push({ agent, project, day: tally.day, model: tally.model, spending: one, tally })
  }
  return entries
}

export async function reportOf(
  { quota, problems }: Reading,
  entries: Entry[],
  { measure, sessionLimit }: { measure: Measure; sessionLimit: number },
  directory: Directory,
): Promise<UsageReport> {
  const total = emptyTally()
  for (const { tally } of entries) addTally(total, tally)
  const ranked = <Key extends Grouping | 'spending'>(key: Key) => largestFirst(sums(entries, key), measure)
  const sessions = ranked('spending')
  const largest = sessions.slice(0, sessionLimit).map(async ({ first: { agent, project, spending }, tally }) => {
    const ref = localRef(agent, spending.sessionId)
    const found = await directory.find(ref).catch(() => undefined)
    return known({ ...ref, title: found?.title, project, gone: found ? undefined : true, ...tally })
  })
  return {
    total,
    days: sums(entries, 'day')
      .map(({ first: { day }, tally }) => ({ day, ...tally }))
      .sort((a, b) => (a.day < b.day ? -1 : 1)),
    projects: ranked('project').map(({ first: { project }, tally }) => ({ project, ...tally })),
    agents: ranked('agent').map(({ first: { agent }, tally }) => ({ agent, ...tally })),
    models: ranked('model').map(({ first: { model }, tally }) => ({ model, ...tally })),
    sessions: await Promise.all(largest),
    sessionCount: sessions.length,
    quota,
    problems,
  }
}

export function chartOf(entries: Entry[], grouping: Grouping, measure: Measure): Chart {
  const days = [...new Set(entries.map(({ day }) => day))].sort()
  const names = largestFirst(sums(entries, grouping), measure)
    .filter(({ tally }) => measured(tally, measure) > 0)
    .map(({ first }) => first[grouping])
  const named = names.length > mostSeries ? [...names.slice(0, mostSeries - 1), undefined] : names
  const series = new Map(named.map((name) => [name, days.map(() => 0)]))
  const places = new Map(days.map((day, index) => [day, index]))
  for (const entry of entries) {
    const values = series.get(entry[grouping]) ?? series.get(undefined)
    const index = places.get(entry.day) ?? 0
    if (values) values[index] = (values[index] ?? 0) + measured(entry.tally, measure)
  }
  return { days, series: Array.from(series, ([name, values]) => known({ name, values })) }
}

interface Sum {
  first: Entry
  tally: Tally
}

function sums(entries: Entry[], key: keyof Entry): Sum[] {
  const groups = new Map<unknown, Sum>()
  for (const entry of entries) {
    let group = groups.get(entry[key])
    if (!group) groups.set(entry[key], (group = { first: entry, tally: emptyTally() }))
    addTally(group.tally, entry.tally)
  }
  return [...groups.values()]
}

function largestFirst(groups: Sum[], measure: Measure): Sum[] {
  return groups.sort(
    (a, b) => measured(b.tally, measure) - measured(a.tally, measure) || tokensIn(b.tally) - tokensIn(a.tally),
  )
}
