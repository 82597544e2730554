import Anser from 'anser'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useMemo, useState } from 'react'
import { t } from '../app/preferences'
import { CopyButton } from './copy-button'
import { Dialog } from './dialog'

/** A text of any size, drawn a screenful at a time. */
export function TextDialog({ text, onClose }: { text: string; onClose: () => void }) {
  const plain = useMemo(() => Anser.ansiToText(text), [text])
  // Up to 40 lines a piece, and very long lines in parts.
  const pieces = useMemo(() => plain.match(/(?:[^\n]{0,200}\n){1,40}|[^\n]{1,4000}\n?/g) ?? [], [plain])
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({ count: pieces.length, getScrollElement: () => scroller, estimateSize: () => 760 })
  return (
    <Dialog title={t('common.fullText')} width="wide" onClose={onClose} actions={<CopyButton text={plain} />}>
      <div ref={setScroller} tabIndex={0} data-autofocus className="h-[60vh] overflow-y-auto rounded-lg bg-sunken px-3">
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => (
            <pre
              key={index}
              ref={list.measureElement}
              data-index={index}
              className="absolute w-full font-mono text-code wrap-anywhere whitespace-pre-wrap"
              style={{ top: start }}
            >
              {pieces[index]}
            </pre>
          ))}
        </div>
      </div>
    </Dialog>
  )
}
