/** Where Changes sits: in the transcript's place or, in a wide window, beside it. */
import { clsx } from 'clsx'
import { type KeyboardEvent, type PointerEvent, use } from 'react'
import { create } from 'zustand'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { ChangesView, SessionChanges } from './session-changes'

/** In percent of the width. */
export const useShareBeside = create(() => 58)
const [least, most] = [30, 70]

export function ChangesPane({ session, beside }: { session: SessionSummary; beside: boolean }) {
  const answer = use(SessionChanges)
  const share = useShareBeside()
  return (
    <section
      aria-label={t('session.tab.changes')}
      className={clsx(
        'flex min-h-0 min-w-0 flex-col',
        beside ? 'absolute inset-y-0 right-0 border-l' : 'relative col-1 row-1 mb-2 border-b',
      )}
      style={{ width: beside ? `${share}%` : undefined }}
    >
      {beside && <Divider share={share} />}
      <ChangesView session={session} {...answer} />
    </section>
  )
}

function Divider({ share }: { share: number }) {
  const set = (percent: number) => useShareBeside.setState(Math.min(most, Math.max(least, percent)), true)
  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const pane = currentTarget.parentElement?.getBoundingClientRect()
    if (pane && currentTarget.hasPointerCapture(pointerId)) set(((pane.right - clientX) * share) / pane.width)
  }
  function onKeyDown({ key }: KeyboardEvent): void {
    set(share + ({ ArrowLeft: 4, ArrowRight: -4 }[key] ?? 0))
  }
  return (
    <div
      role="separator"
      aria-orientation="vertical"
      aria-label={t('review.width')}
      aria-valuenow={Math.round(share)}
      aria-valuemin={least}
      aria-valuemax={most}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault()
        event.currentTarget.setPointerCapture(event.pointerId)
      }}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
      className="absolute inset-y-0 -left-px z-3 w-1 cursor-col-resize hover:bg-accent/40"
    />
  )
}
