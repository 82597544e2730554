/** The rows of a file that hold no code. */
import { ArrowDownFromLine, ArrowUpFromLine, type LucideIcon, Undo2, UnfoldVertical } from 'lucide-react'
import type { Hunk } from '../../shared/git'
import type { ReviewedFile } from '../../shared/ipc/review'
import { unmasked } from '../../shared/printable'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { onFirstClick, useActions } from './actions'
import { canRevert } from './file-header'
import type { Note, Stretch } from './rows'

const step = 20
const small = 'flex h-full shrink-0 items-center gap-1 -outline-offset-2 hover:bg-accent/12 hover:text-ink'

export function GapRow({ file, hidden, hunk }: { file: ReviewedFile; hidden?: Stretch; hunk?: Hunk }) {
  const actions = useActions()
  const count = hidden ? hidden.to - hidden.from + 1 : 0
  const arrow = (Icon: LucideIcon, label: string, stretch: Stretch) => (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={`${small} flex-1 justify-center`}
      onClick={() => actions.reveal(file, stretch)}
    >
      <Icon aria-hidden size={13} />
    </button>
  )
  return (
    <div className="flex h-6.5 items-center bg-accent/6 text-xs text-faint select-none">
      <div className="flex h-full w-(--gutter) shrink-0 text-accent">
        {hidden && count <= step && arrow(UnfoldVertical, t('review.showBetween'), hidden)}
        {hidden &&
          count > step &&
          hidden.from > 1 &&
          arrow(ArrowDownFromLine, t('review.showBelow'), { from: hidden.from, to: hidden.from + step - 1 })}
        {hidden &&
          count > step &&
          count < Infinity &&
          hunk &&
          arrow(ArrowUpFromLine, t('review.showAbove'), { from: hidden.to - step + 1, to: hidden.to })}
      </div>
      {hidden && (
        <button
          type="button"
          title={t('review.showAll')}
          className={`${small} px-2`}
          onClick={() => actions.reveal(file, hidden)}
        >
          {count < Infinity ? t('review.unchanged', { count }) : t('review.restOfFile')}
        </button>
      )}
      <span className="flex-1 truncate px-2 font-mono">{unmasked(hunk?.heading.trim() ?? '')}</span>
      {hunk && canRevert(file) && (
        <button
          type="button"
          aria-label={t('review.revertHunk', { line: String(hunk.newStart) })}
          title={t('review.revertHunk', { line: String(hunk.newStart) })}
          className={`${small} px-2.5`}
          onClick={onFirstClick(() => actions.revert(file, hunk))}
        >
          <Undo2 aria-hidden size={12} />
          {t('review.revert')}
        </button>
      )}
    </div>
  )
}

export function NoteRow({ file, note, height }: { file: ReviewedFile; note: Note; height: number }) {
  const actions = useActions()
  return (
    <div className="px-8 pt-2 text-sm text-faint" style={{ minHeight: height }}>
      <p className="flex min-h-7 items-center gap-3">
        {t(`review.body.${note}`)}
        {note === 'large' && <Button onClick={() => actions.loadLarge(file)}>{t('review.showDiff')}</Button>}
      </p>
    </div>
  )
}
