import { type ReactNode, useMemo } from 'react'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { type Budget, clip } from './clip'
import { compactNumber } from './format'
import { countedFrom, type Field, locate, Sought, useSought } from './sought'

interface Props extends Budget {
  text: string
  /** Which of its row's texts this is. */
  field?: Field
  /** What **Show all** opens, if not `text`. */
  whole?: () => string
  children: (shown: string, start: number) => ReactNode
}

/** Shows a bounded part of a text, and a way to see all of it. */
export function Clipped({ text, field, whole = () => text, lines, characters, keep, children }: Props) {
  const sought = useSought(field)
  const { start, end, match } = useMemo(() => {
    const at = sought && locate(text, sought)
    const span = clip(text, { lines, characters, keep }, at)
    return { ...span, match: at && countedFrom(span.start, text, sought, at) }
  }, [text, lines, characters, keep, sought])
  const showAll = (
    <button
      type="button"
      data-unmarked
      className="block w-full px-3 py-1.5 text-left font-sans text-sm text-accent hover:underline"
      onClick={() => openDialog({ kind: 'text', text: whole() })}
    >
      {(start > 0 || end < text.length) && t('common.showAll', { size: compactNumber(text.length) })}
    </button>
  )
  return (
    <>
      {start > 0 && showAll}
      <div data-sought={match?.nth}>
        <Sought value={match}>{children(text.slice(start, end), start)}</Sought>
      </div>
      {end < text.length && showAll}
    </>
  )
}
