import type { Translate } from '../../shared/locales'
import { printableLine } from '../../shared/printable'
import { projectOf } from '../../shared/session'
import { calendar, type Tally, tokenKinds, tokensIn, type UsageReport } from '../../shared/usage'
import { costNote, quotaName } from '../../shared/usage-wording'
import { builtInAgent, builtInAgents } from '../host/agents'
import { UsageReader } from '../host/usage/reader'
import { type Directory, entriesOf, reportOf } from '../host/usage/report'
import { isWithin } from '../paths'
import { type Command, type Invocation, Misuse } from './command'
import { daysOf } from './days'
import { sentence } from './output'
import { placesOf, scopeOf } from './scope'

const groupings = ['day', 'project', 'agent', 'model', 'session'] as const
type By = (typeof groupings)[number]

const usualSessions = 20

export const run: Command = async (invocation) => {
  const { flags, t, out } = invocation
  const by = groupings.find((name) => name === (flags.by ?? 'day'))
  if (!by) throw new Misuse({ key: 'cli.badBy', values: { choices: groupings.join(', ') } })
  const report = await read(invocation, flags.json || by === 'session' ? Number(flags.limit ?? usualSessions) : 0)
  if (!report) return
  const { total, problems, ...rest } = report
  for (const { agent, problem } of problems) out.warn(`${agent}: ${sentence(problem, t)}`)
  const { calls, cost, unpriced, ...totals } = total
  if (flags.json) out.json({ totals, calls, cost, unpriced, ...rest, complete: problems.length === 0 })
  else if (report.days.length === 0) out.warn(t('usage.none'))
  else if (out.columns) out.line([table(report, by, invocation), ...notes(report, invocation)].join('\n\n'))
  else {
    const line = ({ tally, names }: Row) => [
      ...names.map(printableLine),
      ...tokenKinds.map((kind) => tally[kind]),
      tally.cost?.toFixed(4) ?? '',
    ]
    out.line(
      rowsOf(report, by)
        .map((row) => line(row).join('\t'))
        .join('\n'),
    )
  }
}

async function read(invocation: Invocation, sessionLimit: number): Promise<UsageReport | undefined> {
  const { flags, environment, byAgent, library, t, out } = invocation
  const times = daysOf(flags)
  const dayOf = calendar()
  const since = times.since === undefined ? undefined : dayOf(times.since)
  const until = times.until === undefined ? undefined : dayOf(times.until - 1)
  const { agent, cwd } = await scopeOf(flags)
  const { place } = await placesOf({}, environment)
  const directory: Directory = {
    place: (logged) =>
      place(logged).find((session) => !cwd || isWithin(session.cwd, cwd) || isWithin(projectOf(session), cwd)),
    find: (ref) => library.find(ref.sessionId, ref.agent),
  }
  const reading = await new UsageReader(builtInAgents)
    .read({ environments: byAgent, since, agent }, ({ done, total }) =>
      out.status(t('usage.progress', { done, total })),
    )
    .finally(() => out.status(''))
  if (!reading) return undefined
  const entries = await entriesOf(reading, { since, until }, directory)
  return reportOf(reading, entries, { measure: 'tokens', sessionLimit }, directory)
}

interface Row {
  /** The first names the row. */
  names: string[]
  tally: Tally
}

function rowsOf({ days, projects, agents, models, sessions }: UsageReport, by: By): Row[] {
  switch (by) {
    case 'day':
      return days.map((tally) => ({ names: [tally.day], tally }))
    case 'project':
      return projects.map((tally) => ({ names: [tally.project], tally }))
    case 'agent':
      return agents.map((tally) => ({ names: [tally.agent], tally }))
    case 'model':
      return models.map((tally) => ({ names: [tally.model], tally }))
    case 'session':
      return sessions.map((tally) => ({ names: [tally.sessionId, tally.agent, tally.title ?? ''], tally }))
  }
}

/** A session's title goes on a line of its own, since its id already takes much of the width. */
function table(report: UsageReport, by: By, { language, t }: Invocation): string {
  const hasCost = report.total.cost !== undefined
  const figures = (tally: Tally) => [
    ...[...tokenKinds.map((kind) => tally[kind]), tokensIn(tally)].map((count) => count.toLocaleString(language)),
    ...(hasCost ? [tally.cost === undefined ? '–' : `$${tally.cost.toFixed(2)}`] : []),
  ]
  const measures = [...tokenKinds, 'total' as const, ...(hasCost ? ['cost' as const] : [])]
  const rows = rowsOf(report, by)
  const lines = [
    [t(`usage.column.${by}`), ...measures.map((measure) => t(`usage.measure.${measure}`))],
    ...rows.map(({ names: [name = ''], tally }) => [printableLine(name) || t('usage.unknown'), ...figures(tally)]),
    [t('usage.measure.total'), ...figures(report.total)],
  ]
  const widths = (lines[0] ?? []).map((_, column) => Math.max(...lines.map((cells) => widthOf(cells[column] ?? ''))))
  const padded = (cell: string, column: number) => {
    const gap = ' '.repeat((widths[column] ?? 0) - widthOf(cell))
    return column === 0 ? cell + gap : gap + cell
  }
  return lines
    .flatMap((cells, index) => {
      const title = rows[index - 1]?.names[2]
      return [cells.map(padded).join('  '), ...(title ? [`    ${printableLine(title)}`] : [])]
    })
    .join('\n')
}

/** Chinese, Japanese and Korean characters take two columns. */
function widthOf(text: string): number {
  return text.replaceAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '..').length
}

function notes(report: UsageReport, { language, t }: { language: Invocation['language']; t: Translate }): string[] {
  const nameOf = (agent: string) => builtInAgent(agent)?.name ?? agent
  const limits = report.quota.map((quota) => {
    const share = `${Math.round(quota.remaining * 100)}%`
    const time =
      quota.resetsAt && new Date(quota.resetsAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
    const left = time ? t('composer.usage.leftUntil', { share, time }) : t('composer.usage.left', { share })
    return `${nameOf(quota.agent)} · ${printableLine(quotaName(quota, t))} · ${left}`
  })
  return [costNote(report, nameOf, t, language), limits.join('\n')].filter(Boolean)
}
