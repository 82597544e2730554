/** Several sessions at once, to pin, hide or mark as read. */
import { Check, EyeOff, Pin, X } from 'lucide-react'
import { create } from 'zustand'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { markSessions } from '../session/actions'
import { IconButton } from '../ui/button'
import type { RailEntry } from './entries'

/** A range reaches from the `anchor`. */
export const usePicked = create<{ keys: ReadonlySet<string>; anchor?: string }>(() => ({ keys: new Set() }))

export function unpick(): void {
  if (usePicked.getState().keys.size > 0) usePicked.setState({ keys: new Set(), anchor: undefined })
}

/** The session in view is the first of them. */
export function togglePicked(key: string, selected: string | undefined): void {
  const { keys } = usePicked.getState()
  const before = keys.size === 0 && selected && selected !== key ? new Set([selected]) : keys
  usePicked.setState({ keys: before.symmetricDifference(new Set([key])), anchor: key })
}

export function pickRange(entries: readonly RailEntry[], key: string, from: string | undefined): void {
  const { anchor = from ?? key } = usePicked.getState()
  const ends = [anchor, key].map((end) => entries.findIndex((entry) => entry.key === end)).filter((index) => index >= 0)
  pickAll(entries.slice(Math.min(...ends), Math.max(...ends) + 1), anchor)
}

export function pickAll(entries: readonly RailEntry[], anchor?: string): void {
  usePicked.setState({ keys: new Set(entries.flatMap(({ kind, key }) => (kind === 'session' ? key : []))), anchor })
}

export function pickedActions() {
  const { byKey, marks } = useSessions.getState()
  const sessions = [...usePicked.getState().keys].flatMap((key) => byKey.get(key) ?? [])
  const all = (mark: 'pinned' | 'hidden') => sessions.every(({ key }) => marks[key]?.[mark])
  const setting = (change: Parameters<typeof markSessions>[1]) => () => {
    unpick()
    return markSessions(sessions, change)
  }
  return [
    {
      icon: Pin,
      label: t(all('pinned') ? 'session.unpin' : 'session.pin'),
      action: setting({ pinned: !all('pinned') }),
    },
    {
      icon: EyeOff,
      label: t(all('hidden') ? 'session.unhide' : 'session.hide'),
      action: setting({ hidden: !all('hidden') }),
    },
    { icon: Check, label: t('rail.markRead'), action: setting({ unread: false }) },
  ]
}

export function PickedBar() {
  const { size: count } = usePicked(({ keys }) => keys)
  if (count === 0) return null
  const label = t('rail.picked', { count })
  return (
    <div
      role="toolbar"
      aria-label={label}
      className="flex shrink-0 items-center gap-0.5 border-t py-1.5 pr-2.5 pl-4 text-sm"
    >
      <span className="flex-1 truncate text-soft">{label}</span>
      {pickedActions().map(({ action, ...button }) => (
        <IconButton key={button.label} {...button} onClick={() => void action().catch(report)} />
      ))}
      <IconButton icon={X} label={t('rail.unpick')} onClick={unpick} />
    </div>
  )
}
