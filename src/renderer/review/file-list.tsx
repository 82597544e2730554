import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { Check, Folder } from 'lucide-react'
import { type KeyboardEvent, memo, useEffect, useId, useMemo, useState } from 'react'
import type { ReviewedFile } from '../../shared/ipc/review'
import { t } from '../app/preferences'
import { DiffCounts } from '../ui/diff-view'
import { movedIndex } from '../ui/list-keys'
import { KindMark } from './file-name'
import { treeLines } from './file-tree'
import { shownPath } from './paths'

interface Props {
  files: ReviewedFile[]
  viewed: ReadonlySet<string>
  current?: string
  onChoose: (file: ReviewedFile) => void
}

export const FileList = memo(function FileList({ files, viewed, current, onChoose }: Props) {
  const id = useId()
  const lines = useMemo(() => treeLines(files), [files])
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller,
    estimateSize: () => 26,
    paddingStart: 6,
    paddingEnd: 6,
    overscan: 4,
  })
  const active = lines.findIndex(({ key }) => key === current)
  useEffect(() => {
    if (active >= 0) list.scrollToIndex(active)
  }, [list, active])

  function onKeyDown(event: KeyboardEvent): void {
    const next =
      files[
        movedIndex(
          event,
          files.findIndex(({ path }) => path === current),
          files.length,
        ) ?? -1
      ]
    if (next) onChoose(next)
  }
  const items = list.getVirtualItems()
  return (
    <div
      ref={setScroller}
      role="listbox"
      aria-label={t('review.files')}
      aria-activedescendant={items.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="w-56 max-w-2/5 shrink-0 overflow-y-auto border-t border-r px-1.5 text-sm -outline-offset-2 select-none"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const { key, name = '', depth = 0, file } = lines[index] ?? {}
          const style = { top: start, height: size, paddingLeft: 6 + 10 * depth }
          const shape = 'absolute flex w-full items-center gap-1.5 rounded-md pr-1.5'
          if (!file) {
            return (
              <div
                key={key}
                aria-hidden
                title={shownPath(key ?? '')}
                className={clsx(shape, 'text-faint')}
                style={style}
              >
                <Folder size={14} className="shrink-0" />
                <span className="truncate">{shownPath(name)}</span>
              </div>
            )
          }
          const isViewed = viewed.has(file.version)
          return (
            <div
              key={key}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              title={shownPath(file.path)}
              onPointerDown={() => onChoose(file)}
              className={clsx(shape, 'hover:bg-hover aria-selected:bg-selected', isViewed && 'text-faint')}
              style={style}
            >
              <KindMark kind={file.kind} />
              <span className="flex-1 truncate">{shownPath(name)}</span>
              {isViewed ? (
                <Check role="img" aria-label={t('review.viewed')} size={13} className="shrink-0" />
              ) : (
                <DiffCounts {...file} />
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
})
