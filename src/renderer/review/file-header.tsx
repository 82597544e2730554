import { clsx } from 'clsx'
import { ChevronRight, Ellipsis, Undo2 } from 'lucide-react'
import { memo, use } from 'react'
import { isObjectId, modes } from '../../shared/git'
import type { ReviewedFile } from '../../shared/ipc/review'
import { thisMachine } from '../../shared/session'
import { call } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { t } from '../app/preferences'
import { Tag } from '../inspector/parts'
import { showSessionsThatEdited } from '../search/search-form'
import { IconButton } from '../ui/button'
import { showContextMenu } from '../ui/context-menu'
import { DiffCounts } from '../ui/diff-view'
import { Folder, Moves } from '../ui/path-link'
import { onFirstClick, useActions } from './actions'
import { FileName, KindMark } from './file-name'
import { shownPath } from './paths'

export function canRevert({ before, after, conflicted }: ReviewedFile): boolean {
  return !conflicted && [before, after].every((side) => !side || (side.mode !== modes.submodule && isObjectId(side.id)))
}

interface Props {
  file: ReviewedFile
  open: boolean
  viewed: boolean
  /** The keyboard's cursor is on it. */
  current: boolean
}

export const FileHeader = memo(function FileHeader({ file, open, viewed, current }: Props) {
  const actions = useActions()
  const [machine, cwd, moves] = [use(OnMachine), use(Folder), use(Moves)]
  const name = shownPath(file.path)
  const mode = modeLabel(file)
  function showMenu(): void {
    const path = actions.absolutePath(file)
    const line = Number(/^@@ \S+ \+(\d+)/.exec(file.patch ?? '')?.[1]) || undefined
    const openIt = (reveal?: boolean) =>
      file.after && (() => call('system.openPath', { machine, path, cwd, line, reveal }))
    showContextMenu([
      { label: t('common.openFile'), action: openIt() },
      { label: t('common.revealFile'), action: machine === thisMachine && openIt(true) },
      { label: t('common.copyPath'), action: () => call('system.copy', path) },
      null,
      { label: t('search.whoEdited'), action: () => showSessionsThatEdited(machine, path, moves) },
      null,
      { label: t('review.revertFile'), action: canRevert(file) && (() => actions.revert(file)) },
    ])
  }
  return (
    <div
      className={clsx(
        'flex h-9 items-center gap-0.5 border-y bg-panel pr-1.5',
        current && 'shadow-[inset_2px_0_var(--color-accent)]',
      )}
      onContextMenu={showMenu}
    >
      <button
        type="button"
        aria-expanded={open}
        onClick={() => actions.setOpen(file, !open)}
        className="flex h-full min-w-0 flex-1 items-center gap-2 px-2.5 text-left -outline-offset-2"
      >
        <ChevronRight aria-hidden size={13} className={clsx('shrink-0 text-faint', open && 'rotate-90')} />
        <KindMark kind={file.kind} />
        <FileName file={file} />
        {file.conflicted && <Tag tone="waiting">{t('review.conflict')}</Tag>}
        {mode && <Tag>{mode}</Tag>}
        <DiffCounts {...file} />
      </button>
      {canRevert(file) && (
        <IconButton
          icon={Undo2}
          label={t('review.revertNamed', { name })}
          onClick={onFirstClick(() => actions.revert(file))}
        />
      )}
      <label className="flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 text-sm text-soft select-none hover:bg-hover">
        <input
          type="checkbox"
          aria-label={t('review.viewedNamed', { name })}
          checked={viewed}
          onChange={() => actions.setViewed(file, !viewed)}
          className="accent-accent"
        />
        {t('review.viewed')}
      </label>
      <IconButton icon={Ellipsis} label={t('review.moreNamed', { name })} aria-haspopup="menu" onClick={showMenu} />
    </div>
  )
})

const modeNames: Record<string, keyof typeof modes> = Object.fromEntries(
  Object.entries(modes).map(([name, mode]) => [mode, name as keyof typeof modes]),
)

function modeLabel({ before, after }: ReviewedFile): string | undefined {
  const [was, is] = [before, after].map((side) => side && (modeNames[side.mode] ?? 'file'))
  if (was && is && was !== is) return `${t(`review.mode.${was}`)} → ${t(`review.mode.${is}`)}`
  const only = is ?? was
  return only && only !== 'file' && !(only === 'executable' && was) ? t(`review.mode.${only}`) : undefined
}
