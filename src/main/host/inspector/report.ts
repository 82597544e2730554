/** The Context tab's facts in one piece, and as text, for `rejoin show --context`. */
import { compareInstructions, type FileSights, latestInFolder } from '../../../shared/inspector/compare'
import {
  type Facts,
  type CompactionFacts,
  type CompactionContent,
  hasTasks,
  type Instructions,
  promptSize,
  unreadable,
} from '../../../shared/inspector/facts'
import {
  costFigures,
  costNotes,
  fileNotes,
  compactionTitle,
  instructionsNote,
  summaryCost,
  taskCounts,
} from '../../../shared/inspector/wording'
import type { Translate } from '../../../shared/locales'
import { printableLine } from '../../../shared/printable'
import type { RowId } from '../../../shared/rows'
import { refOf, sessionKey, type SessionRef, type SessionSummary } from '../../../shared/session'
import type { AgentEnvironments } from '../agents/environment'
import type { Environment } from '../environment'
import { Pass, readInstructions, usualFiles } from './pass'

interface ContextReport extends SessionRef, Omit<Facts, 'compactions' | 'forgotten' | 'usualFiles'> {
  cwd: string
  /** The latest session of each agent in the folder. */
  comparison: { sessions: SessionRef[]; files: FileSights[] }
  /** The compactions, under the name that scripts know. */
  folds: (CompactionFacts & CompactionContent)[]
  forgotten: RowId[]
}

export async function contextReport(
  session: SessionSummary,
  all: SessionSummary[],
  inherited: Environment,
  byAgent: AgentEnvironments = {},
): Promise<ContextReport> {
  const { cwd } = session
  const environmentOf = ({ agent }: SessionRef) => byAgent[agent] ?? inherited
  const pass = new Pass(session, environmentOf(session))
  await pass.advance()
  const { ledger } = pass
  const instructions = await pass.instructions()
  const latest = latestInFolder(all, session)
  const columns = await Promise.all(
    latest.map(async (other) =>
      sessionKey(other) === sessionKey(session)
        ? instructions
        : readInstructions(other, environmentOf(other)).catch(unreadable),
    ),
  )
  return {
    ...refOf(session),
    cwd,
    instructions,
    comparison: {
      sessions: latest.map(refOf),
      files: latest.length > 0 ? compareInstructions(cwd, columns, usualFiles) : [],
    },
    tasks: pass.tasks(),
    cost: ledger.cost(),
    calls: ledger.calls(),
    folds: ledger.compactions().map((compaction) => ({ ...compaction, ...ledger.content(compaction.id) })),
    injected: ledger.rows.producers(),
    forgotten: ledger.forgotten(),
  }
}

export function contextText(report: ContextReport, t: Translate): string {
  const { instructions, comparison, tasks, folds: compactions, injected } = report
  const sections: [string, string[]][] = [
    [t('inspector.instructions.title'), instructionLines(instructions, t)],
    [
      t('inspector.compare.title'),
      comparison.files.map(({ path, sights }) => {
        const cells = sights.map(
          (sight, index) => `${comparison.sessions[index]?.agent}: ${t(`inspector.sight.${sight}`)}`,
        )
        return line(path, ...cells)
      }),
    ],
    [
      t('inspector.tasks.title'),
      hasTasks(tasks)
        ? [
            taskCounts(tasks, t),
            ...tasks.open.map((name, depth) => `${'  '.repeat(Math.min(depth, 20))}> ${name}`),
            ...tasks.folding.map((name) => line(name, t('inspector.tasks.stillFolding'))),
          ]
        : [],
    ],
    [t('inspector.cost.title'), costLines(report, t)],
    [
      t('inspector.compactions.title'),
      compactions.length > 0
        ? compactions.flatMap((compaction) => compactionLines(compaction, t))
        : [t('inspector.compactions.empty')],
    ],
    [
      t('inspector.injected.title'),
      injected.length > 0
        ? injected.map(({ name, messages, characters }) =>
            line(name, t('inspector.injected.amount', { count: messages, characters })),
          )
        : [t('inspector.injected.empty')],
    ],
  ]
  return sections
    .flatMap(([title, lines]) => (lines.length > 0 ? [title, ...indented(lines)].join('\n') : []))
    .join('\n\n')
}

function instructionLines(instructions: Instructions, t: Translate): string[] {
  if (instructions.status === 'unknown') {
    return [line(t('inspector.sight.unknown'), t(instructions.reason.key, instructions.reason.values))]
  }
  return [
    ...instructions.files.flatMap((file) => [
      line(
        file.path ?? t('inspector.instructions.unnamed'),
        t('inspector.instructions.observed'),
        t(`inspector.disk.${file.disk}`),
      ),
      ...indented([...fileNotes(file, t), ...quoted(file.text)]),
    ]),
    ...present(instructionsNote(instructions, t)),
  ]
}

function costLines({ cost, calls }: ContextReport, t: Translate): string[] {
  const latest = calls.at(-1)
  const peak = calls.reduce((most, call) => Math.max(most, promptSize(call)), 0)
  const figures = costFigures(cost, t).map(({ label, value, unit = '' }) =>
    t('inspector.cost.figure', { label, value, unit }),
  )
  return [
    ...(latest
      ? [...figures, t('inspector.cost.sizes', { latest: promptSize(latest), peak })]
      : [t('inspector.cost.empty')]),
    ...costNotes(cost, t),
  ]
}

function compactionLines(compaction: CompactionFacts & CompactionContent, t: Translate): string[] {
  const { number, tokens, originals, inherited, error, summary } = compaction
  const facts = [
    tokens !== undefined && t('inspector.compactions.size', { tokens }),
    number !== undefined && t('inspector.compactions.originals', { count: originals.length }),
    inherited && t('inspector.compactions.inherited'),
    error,
  ]
  const title = number === undefined ? compactionTitle(compaction, t) : `#${number} ${compactionTitle(compaction, t)}`
  return [line(title, ...present(...facts)), ...indented([...present(summaryCost(compaction, t)), ...quoted(summary)])]
}

function line(...parts: string[]): string {
  return parts.map(printableLine).join(' · ')
}

function present(...texts: (string | false | undefined)[]): string[] {
  return texts.filter((text): text is string => Boolean(text))
}

function indented(lines: string[]): string[] {
  return lines.map((text) => `  ${text}`)
}

/** Text from a log is marked on every line, so that none of it reads as part of the report. */
function quoted(text = ''): string[] {
  return text ? text.split(/\r\n|[\n\r\u2028\u2029]/).map((part) => `| ${part}`.trimEnd()) : []
}
