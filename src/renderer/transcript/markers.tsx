import { clsx } from 'clsx'
import { CircleStop, FoldVertical, Info, Syringe, TriangleAlert } from 'lucide-react'
import { use } from 'react'
import { oneLine } from '../../shared/printable'
import type { Problem } from '../../shared/problem'
import { type CompactionRow, type InjectedRow, type NoticeRow, rowId, type TurnResultRow } from '../../shared/rows'
import { say, t } from '../app/preferences'
import { useView } from '../session/view'
import { Clipped } from '../ui/clipped'
import { compactNumber } from '../ui/format'
import { Markdown } from '../ui/markdown/markdown'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { ToolDetails } from '../ui/tool-details'
import { Disclosure } from './disclosure'
import { retryAfter } from './prompt-actions'
import { RowSource } from './row-scope'

export function CompactionMarker({ row, live }: { row: CompactionRow; live: boolean }) {
  const status = row.status === 'running' && !live ? 'failed' : (row.status ?? 'completed')
  return (
    <Disclosure
      id={rowId(row)}
      icon={status === 'running' ? <Spinner /> : <FoldVertical size={14} />}
      summary={<span className="truncate text-faint">{t(`transcript.compaction.${status}`)}</span>}
      facts={row.tokens !== undefined && t('transcript.compaction.tokens', { size: compactNumber(row.tokens) })}
    >
      <div className="rounded-lg border bg-sunken px-3 py-2 text-soft">
        <Markdown text={row.summary ?? row.error ?? t('transcript.compaction.noSummary')} field="text" />
      </div>
    </Disclosure>
  )
}

export function InjectedLine({ row }: { row: InjectedRow }) {
  return (
    <Disclosure
      id={rowId(row)}
      icon={<Syringe size={14} />}
      summary={
        <>
          <span className="shrink-0">{t('transcript.injected', { producer: row.producer })}</span>
          <span className="truncate text-faint">{oneLine(row.text)}</span>
        </>
      }
    >
      <ToolDetails call={{ id: row.id, output: row.text }} />
    </Disclosure>
  )
}

export function NoticeLine({ row: { level, sentence, text } }: { row: NoticeRow }) {
  const Icon = level === 'warning' ? TriangleAlert : Info
  return (
    <div className="flex gap-2 py-1.25 text-sm text-faint">
      <Icon aria-hidden size={14} className={clsx('mt-0.5 shrink-0', level === 'warning' && 'text-waiting')} />
      <div className="min-w-0 wrap-anywhere whitespace-pre-wrap">
        <Clipped text={[sentence && say(sentence), text].filter(Boolean).join('\n')} lines={20} characters={3000}>
          {(shown) => shown}
        </Clipped>
      </div>
    </div>
  )
}

export function TurnEnd({ row }: { row: TurnResultRow }) {
  const { agent } = use(RowSource)
  const latest = useView(({ transcript }) => transcript.active.positions.has(rowId(row))) && row.parent === undefined
  if (row.stopReason === 'completed') return null
  const problem: Problem = row.problem ?? { key: `transcript.end.${row.stopReason}` }
  if (row.stopReason !== 'failed') {
    return (
      <p className="flex gap-2 py-1.25 text-sm text-faint">
        <CircleStop aria-hidden size={14} className="mt-0.5 shrink-0" />
        <span className="line-clamp-6 wrap-anywhere">{[say(problem), problem.detail].filter(Boolean).join(' ')}</span>
      </p>
    )
  }
  // Sending again reconnects by itself. A prompt that was refused for want of a login is back in the composer.
  const others = problem.remedies?.filter((remedy) => remedy !== 'retry' && remedy !== 'reconnect') ?? []
  return (
    <div className="py-2">
      <ProblemNote
        announce={false}
        problem={{ ...problem, remedies: latest ? (others.includes('sign-in') ? others : [...others, 'retry']) : [] }}
        agent={agent}
        retry={() => retryAfter(row)}
      />
    </div>
  )
}

/** A dotted rule beside a row that a compaction has taken out of the model's context. */
export function ForgottenMark() {
  const label = t('transcript.forgotten')
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      className="absolute inset-y-0 left-2.5 w-3 border-l-2 border-dotted border-line-strong"
    />
  )
}
