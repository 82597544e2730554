import { clsx } from 'clsx'
import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react'
import type { FileChange } from '../../shared/git'
import { t } from '../app/preferences'
import { shownPath } from './paths'

const marks = {
  added: { Icon: SquarePlus, color: 'text-ok' },
  deleted: { Icon: SquareMinus, color: 'text-failed' },
  modified: { Icon: SquareDot, color: 'text-faint' },
  renamed: { Icon: SquareArrowRight, color: 'text-accent' },
}

export function KindMark({ kind }: Pick<FileChange, 'kind'>) {
  const { Icon, color } = marks[kind]
  return (
    <span role="img" aria-label={t(`review.kind.${kind}`)} title={t(`review.kind.${kind}`)} className="shrink-0">
      <Icon aria-hidden size={14} className={color} />
    </span>
  )
}

/** The folder gives way before the name does. */
export function FileName({ file: { path, kind, before } }: { file: FileChange }) {
  const nameAt = path.lastIndexOf('/') + 1
  const from = kind === 'renamed' && before ? `${shownPath(before.path)} → ` : ''
  return (
    <>
      <span className="sr-only">{from + shownPath(path)}</span>
      <span aria-hidden title={from + shownPath(path)} className="flex min-w-0 font-mono text-code">
        <span className="overflow-hidden text-ellipsis whitespace-pre text-faint">
          {from + shownPath(path.slice(0, nameAt))}
        </span>
        <span className={clsx('max-w-full shrink-0 truncate font-medium', kind === 'deleted' && 'line-through')}>
          {shownPath(path.slice(nameAt))}
        </span>
      </span>
    </>
  )
}
