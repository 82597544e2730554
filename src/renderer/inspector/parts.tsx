/** What the sections of the Context and Changes tabs are made of. */
import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import type { Problem } from '../../shared/problem'
import { t } from '../app/preferences'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { watching } from './facts'

interface SectionProps {
  title: string
  /** Beside the title. */
  aside?: ReactNode
  children: ReactNode
}

export function Section({ title, aside, children }: SectionProps) {
  const id = useId()
  return (
    <section aria-labelledby={id} className="flex flex-col gap-2">
      <div className="flex min-h-6 flex-wrap items-center justify-between gap-x-4">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {aside}
      </div>
      {children}
    </section>
  )
}

export const card = 'overflow-hidden rounded-lg border bg-raised shadow-card'

export function Note({ children }: { children: ReactNode }) {
  return <p className="text-sm text-faint">{children}</p>
}

const tones = {
  quiet: 'bg-hover text-soft',
  ok: 'bg-ok/10 text-ok',
  waiting: 'bg-waiting/10 text-waiting',
  failed: 'bg-failed/10 text-failed',
}

export type Tone = keyof typeof tones

export function Tag({ tone = 'quiet', title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span title={title} className={clsx('shrink-0 rounded px-1.5 py-px text-xs font-medium', tones[tone])}>
      {children}
    </span>
  )
}

export function Reading({ text = t('inspector.reading') }: { text?: string }) {
  return (
    <p role="status" className="flex items-center gap-2 text-sm text-faint">
      <Spinner size={12} />
      {text}
    </p>
  )
}

export function Trouble({ problem, retry }: { problem: Problem; retry: () => void }) {
  return <ProblemNote problem={{ remedies: ['retry'], ...problem }} retry={retry} />
}

interface ToggleProps {
  open: boolean
  onToggle: () => void
  children: ReactNode
}

/** The line that opens and closes something. */
export function Toggle({ open, onToggle, children }: ToggleProps) {
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={onToggle}
      className="flex min-h-9 min-w-0 flex-1 items-center gap-2 rounded-md px-2.5 text-left -outline-offset-2"
    >
      <ChevronRight aria-hidden size={13} className={clsx('shrink-0 text-faint', open && 'rotate-90')} />
      {children}
    </button>
  )
}

interface DisclosureProps {
  line: ReactNode
  /** Buttons at the end of the line. */
  actions?: ReactNode
  /** Mounted only while open. */
  children: ReactNode
}

export function Disclosure({ line, actions, children }: DisclosureProps) {
  const [open, setOpen] = useState(false)
  return (
    <li>
      <div className={clsx('flex items-center hover:bg-hover', actions && 'pr-1')}>
        <Toggle open={open} onToggle={() => setOpen(!open)}>
          {line}
        </Toggle>
        {actions}
      </div>
      {open && <div className="flex flex-col gap-2.5 pt-1 pr-3 pb-3 pl-8">{children}</div>}
    </li>
  )
}

const shownAtFirst = 30
const shownPerStep = 200

/** A list that draws its first entries, and more on request. */
export function LongList<T>({ entries, children }: { entries: readonly T[]; children: (entry: T) => ReactNode }) {
  const [shown, setShown] = useState(shownAtFirst)
  return (
    <ul className={clsx(card, 'divide-y')}>
      {entries.slice(0, shown).map(children)}
      {entries.length > shown && (
        <li>
          <button
            type="button"
            className="min-h-9 w-full px-8 text-left text-sm text-accent -outline-offset-2 hover:underline"
            onClick={() => setShown(shown + shownPerStep)}
          >
            {t('inspector.showMore', { count: entries.length - shown })}
          </button>
        </li>
      )}
    </ul>
  )
}

interface LoadedProps<T> {
  id: string
  load: () => Promise<T>
  children: (value: T) => ReactNode
}

/** A detail of the watched session, fetched when it is shown. */
export function Loaded<T>({ id, load, children }: LoadedProps<T>) {
  const { value, problem, reload } = useAsync(id, () => watching().then(load))
  if (problem) return <Trouble problem={problem} retry={reload} />
  return value === undefined ? <Reading /> : children(value)
}
