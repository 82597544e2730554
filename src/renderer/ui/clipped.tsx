import { createContext, type ReactNode, use, useMemo } from 'react'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { type Budget, clip } from './clip'
import { compactNumber } from './format'

/** The text that the reader jumped here for, which clipping must not hide. */
export const Sought = createContext<RegExp | undefined>(undefined)

interface Props extends Budget {
  text: string
  children: (shown: string) => ReactNode
}

/** Shows a bounded part of a text, and a way to see all of it. */
export function Clipped({ text, lines, characters, keep, children }: Props) {
  const sought = use(Sought)
  const shown = useMemo(() => clip(text, { lines, characters, keep }, sought), [text, lines, characters, keep, sought])
  return (
    <>
      {shown.before && <ShowAll text={text} />}
      {children(shown.text)}
      {shown.after && <ShowAll text={text} />}
    </>
  )
}

function ShowAll({ text }: { text: string }) {
  return (
    <button
      type="button"
      className="block w-full px-3 py-1.5 text-left font-sans text-sm text-accent hover:underline"
      onClick={() => openDialog({ kind: 'text', text })}
    >
      {t('common.showAll', { size: compactNumber(text.length) })}
    </button>
  )
}
