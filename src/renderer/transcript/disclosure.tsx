import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { setOpened, useOpened } from './view-options'

interface Props {
  id: string
  icon: ReactNode
  summary: ReactNode
  /** Shown at the far end of the line. */
  facts?: ReactNode
  startsOpen?: boolean
  children?: ReactNode
}

/** One quiet line, until it is opened. */
export function Disclosure({ id, icon, summary, facts, startsOpen = false, children }: Props) {
  const open = useOpened((opened) => opened.get(id) ?? startsOpen)
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpened([id], !open)}
        className="group/line -mx-1.5 flex h-7 w-[calc(100%+0.75rem)] items-center gap-2 rounded-md px-1.5 text-left text-soft hover:bg-hover"
      >
        <span aria-hidden className="grid w-3.5 shrink-0 place-items-center text-faint">
          {icon}
        </span>
        <span className="flex min-w-0 items-baseline gap-2">{summary}</span>
        <ChevronRight
          aria-hidden
          size={12}
          className={clsx(
            'shrink-0 text-faint',
            open ? 'rotate-90' : 'opacity-0 group-hover/line:opacity-100 group-focus-visible/line:opacity-100',
          )}
        />
        <span className="ml-auto flex shrink-0 items-center gap-2.5 text-xs text-faint tabular-nums">{facts}</span>
      </button>
      {open && children && <div className="pt-0.5 pb-2 pl-5.5">{children}</div>}
    </>
  )
}
