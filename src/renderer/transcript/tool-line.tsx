import { clsx } from 'clsx'
import {
  Bot,
  FileInput,
  FileText,
  GitBranch,
  Globe,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from 'lucide-react'
import { type ReactNode, use } from 'react'
import { lineDiff } from '../../shared/diff-lines'
import { isLeftBranch, type ToolKind } from '../../shared/items'
import { isOpenCall, rowId, type ToolRow } from '../../shared/rows'
import { sessionKey } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { t } from '../app/preferences'
import { usePresences } from '../app/presences'
import { describeCall } from '../ui/describe-call'
import { DiffCounts } from '../ui/diff-view'
import { baseName, duration } from '../ui/format'
import { Folder } from '../ui/path-link'
import { Spinner } from '../ui/spinner'
import { ToolDetails } from '../ui/tool-details'
import { Disclosure } from './disclosure'
import { Images } from './images'
import { RowSource } from './row-scope'

const icons: Record<ToolKind, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  delete: Trash2,
  move: FileInput,
  search: Search,
  execute: SquareTerminal,
  think: Lightbulb,
  fetch: Globe,
  plan: ListChecks,
  subagent: Bot,
  other: Wrench,
}

/** `children` takes the place of the usual details. */
export function ToolLine({ row, live: inLiveTurn, children }: { row: ToolRow; live: boolean; children?: ReactNode }) {
  const Icon = isLeftBranch(row.id) ? GitBranch : icons[row.kind ?? 'other']
  const { verb, subject, code } = describeCall(row, use(Folder))
  const key = sessionKey(use(RowSource))
  const live = useLiveStates(
    (states) => inLiveTurn || (isOpenCall(row) && states[key]?.background.includes(row.command ?? '') === true),
  )
  // Another program's request has no card here, so its call shows what it is about.
  const waitsElsewhere = usePresences(
    ({ [key]: presence }) =>
      presence?.program !== undefined && presence.status === 'waiting' && presence.call?.id === row.id,
  )
  const waiting = live && isOpenCall(row) && (row.approval === 'asked' || waitsElsewhere)
  return (
    <Disclosure
      id={rowId(row)}
      startsOpen={waitsElsewhere || (row.kind === 'plan' && Boolean(row.prose) && !(live && isOpenCall(row)))}
      icon={
        live && isOpenCall(row) && !waiting ? (
          <Spinner />
        ) : (
          <Icon size={14} className={clsx(row.status === 'failed' && 'text-failed', waiting && 'text-waiting')} />
        )
      }
      summary={
        <>
          {verb && <span className="shrink-0">{verb}</span>}
          <span className={clsx('truncate', code ? 'font-mono text-code' : verb && 'text-faint')}>{subject}</span>
        </>
      }
      facts={<Facts row={row} live={live} waiting={waiting} />}
    >
      {children || (
        <ToolDetails call={row}>
          <Images images={row.images} className="p-2" />
        </ToolDetails>
      )}
    </Disclosure>
  )
}

function Facts({ row, live, waiting }: { row: ToolRow; live: boolean; waiting: boolean }) {
  const { status, exitCode, startedAt, endedAt, diffs = [], approval } = row
  const counts = diffs.map(lineDiff)
  const total = (side: 'added' | 'removed') => counts.reduce((sum, count) => sum + count[side], 0)
  const rejected = status === 'rejected' || approval === 'rejected'
  const elapsed = startedAt !== undefined && endedAt !== undefined ? endedAt - startedAt : 0
  return (
    <>
      {diffs.length > 0 && <DiffCounts added={total('added')} removed={total('removed')} />}
      {waiting && <span className="text-waiting">{t('transcript.status.waiting')}</span>}
      {isOpenCall(row) && !waiting && (
        <span className={clsx(live && 'sr-only')}>
          {t(live ? 'transcript.status.running' : 'transcript.status.unfinished')}
        </span>
      )}
      {approval === 'allowed' && <span>{t('transcript.status.allowed')}</span>}
      {rejected && <span className="text-waiting">{t('transcript.status.rejected')}</span>}
      {!rejected && status === 'cancelled' && <span>{t('transcript.status.cancelled')}</span>}
      {!rejected && status === 'failed' && !exitCode && (
        <span className="text-failed">{t('transcript.status.failed')}</span>
      )}
      {!rejected && exitCode !== undefined && (
        <span className={clsx(exitCode !== 0 && 'text-failed')}>
          {t('transcript.status.exit', { code: String(exitCode) })}
        </span>
      )}
      {elapsed >= 100 && (row.command || elapsed >= 2000) && <span>{duration(elapsed)}</span>}
    </>
  )
}

export function RunLine({ id, calls, live }: { id: string; calls: ToolRow[]; live: boolean }) {
  const reads = calls.filter((call) => call.kind === 'read')
  const searches = calls.length - reads.length
  const parts = [
    reads.length > 0 && t('transcript.run.reads', { count: reads.length }),
    searches > 0 && t('transcript.run.searches', { count: searches }),
  ]
  const names = new Set(reads.slice(0, 12).flatMap(({ paths = [] }) => paths.map(baseName)))
  return (
    <Disclosure
      id={id}
      icon={live && calls.some(isOpenCall) ? <Spinner /> : <Search size={14} />}
      summary={
        <>
          <span className="shrink-0">{parts.filter(Boolean).join(' · ')}</span>
          <span className="truncate text-faint">{[...names].join(', ')}</span>
        </>
      }
    />
  )
}
