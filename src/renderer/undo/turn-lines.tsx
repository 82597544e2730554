import { FileDiff, History, Undo2 } from 'lucide-react'
import { memo, type ReactNode, use, useMemo } from 'react'
import type { Segment } from '../../shared/fold'
import type { Undoable } from '../../shared/ipc/undo'
import { unmasked } from '../../shared/printable'
import type { RowId, UserRow } from '../../shared/rows'
import { openDialog } from '../app/navigation'
import { say, t } from '../app/preferences'
import { showChanges } from '../review/scope'
import { RowSource } from '../transcript/row-scope'
import { Button } from '../ui/button'
import { DiffCounts } from '../ui/diff-view'
import { clockTime } from '../ui/format'
import { Folder } from '../ui/path-link'
import { outcomeAt } from './turn-outcome'

interface Props {
  segment: Segment
  /** Any row of the turn. */
  row: RowId
  /** The prompt that follows it. */
  next?: UserRow
  undoables: Undoable[]
}

/** The end of a turn: what it changed, and what the user has restored since. */
export const TurnLines = memo(function TurnLines({ segment, row, next, undoables }: Props) {
  const cwd = use(Folder)
  const { prompt, turn, edits, restores } = useMemo(
    () => outcomeAt(segment.rows, segment.positions.get(row) ?? 0, next, undoables, cwd),
    [segment, row, next, undoables, cwd],
  )
  const problem = (edits || !next) && turn?.problem
  return (
    <div data-unmarked className="text-sm text-faint">
      {turn && turn.files + turn.uncovered > 0 && (
        <Line label={t('undo.line.label')}>
          {turn.files > 0 && (
            <Changed turn={turn.id} text={t('undo.line.changed', { count: turn.files })} counts={turn} />
          )}
          {turn.uncovered > 0 && (
            <span className="truncate">{t('undo.line.uncovered', { count: turn.uncovered })}</span>
          )}
          <Undo target={turn} />
        </Line>
      )}
      {(edits || problem) && (
        <Line label={t('undo.line.label')}>
          {edits && prompt && (
            <Changed turn={prompt.id} text={t('undo.line.edited', { count: edits.files })} counts={edits} />
          )}
          <span
            className="ml-auto truncate"
            title={problem ? [say(problem), problem.detail].join(' ').trim() : t('undo.line.fromLog')}
          >
            {problem ? t('undo.line.noSnapshotBecause', { cause: say(problem) }) : t('undo.line.noSnapshot')}
          </span>
        </Line>
      )}
      {restores.map((restore) => (
        <Line key={restore.id} label={t('undo.line.restore')}>
          <History aria-hidden size={14} className="shrink-0" />
          <span className="truncate">
            {t(restore.isReversal ? 'undo.line.reversed' : 'undo.line.restored', {
              count: restore.files,
              path: unmasked(restore.path ?? ''),
            })}
          </span>
          <span className="shrink-0 text-xs">{clockTime(restore.at)}</span>
          <Undo target={restore} />
        </Line>
      ))}
    </div>
  )
})

function Line({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} className="flex h-7 items-center gap-2">
      {children}
    </div>
  )
}

function Changed({ turn, text, counts }: { turn: string; text: string; counts: { added: number; removed: number } }) {
  const ref = use(RowSource)
  return (
    <button
      type="button"
      onClick={() => showChanges(ref, { kind: 'turn', turn })}
      className="-mx-1.5 flex h-7 shrink-0 items-center gap-2 rounded-md px-1.5 text-soft hover:bg-hover"
    >
      <FileDiff aria-hidden size={14} className="text-faint" />
      {text}
      <DiffCounts added={counts.added} removed={counts.removed} />
    </button>
  )
}

function Undo({ target }: { target: Undoable }) {
  const ref = use(RowSource)
  const { kind, undone, interrupted } = target
  return (
    <span className="ml-auto flex shrink-0 items-center gap-2">
      {interrupted && <span className="text-waiting">{t('undo.line.cutShort')}</span>}
      {undone && <span>{t(`undo.line.undone.${undone}`)}</span>}
      {undone !== 'all' && (
        <Button
          variant="ghost"
          icon={Undo2}
          className="-mr-2.5"
          onClick={() => openDialog({ kind: 'undo', request: { ref, target } })}
        >
          {t(kind === 'turn' ? 'undo.undoTurn' : 'undo.undoRestore')}
        </Button>
      )}
    </span>
  )
}
