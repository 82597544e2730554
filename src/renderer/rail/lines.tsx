import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { memo } from 'react'
import { activityOf } from '../../shared/live'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { agentName, say, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { baseName, relativeTime, shortPath } from '../ui/format'
import { Spinner } from '../ui/spinner'
import { pinnedGroup, type RailEntry } from './entries'

export function GroupLine({
  entry: { group, count, open, missing },
}: {
  entry: Extract<RailEntry, { kind: 'group' }>
}) {
  const folder = group === pinnedGroup ? '' : shortPath(group)
  const name = group === pinnedGroup ? t('rail.pinned') : baseName(folder) || t('rail.noFolder')
  return (
    <div title={folder} className="flex min-w-0 flex-1 items-center gap-1.5 self-end px-2 pb-1 text-xs text-faint">
      <ChevronRight aria-hidden size={12} className={clsx('shrink-0', open && 'rotate-90')} />
      <span className="max-w-[70%] shrink-0 truncate text-sm font-medium text-soft">{name}</span>
      {missing ? (
        <span className="flex-1 truncate text-waiting">{t('rail.folderMissing')}</span>
      ) : (
        <span className="flex-1 truncate">{folder.slice(0, folder.lastIndexOf(name)).replace(/[\\/]$/, '')}</span>
      )}
      <span className="tabular-nums">{count}</span>
    </div>
  )
}

const states = {
  waiting: { dot: 'bg-waiting', text: 'text-waiting font-medium' },
  working: { dot: '', text: 'text-accent' },
  failed: { dot: 'bg-failed', text: 'text-failed' },
  unread: { dot: 'bg-accent', text: 'sr-only' },
  connected: { dot: 'bg-ok', text: '' },
  held: { dot: 'border-[1.5px] border-faint', text: '' },
  archived: { dot: '', text: '' },
  hidden: { dot: '', text: '' },
}

export const SessionLine = memo(function SessionLine({ session, now }: { session: SessionSummary; now: number }) {
  const key = sessionKey(session)
  const activity = useLiveStates((states) => states[key] && activityOf(states[key]))
  const marks = useSessions((sessions) => sessions.marks[key])
  const candidates = [
    activity !== 'connected' && activity,
    marks?.unread && 'unread',
    activity,
    session.held && 'held',
    session.archived && 'archived',
    marks?.hidden && 'hidden',
  ] as const
  const state = candidates.find((candidate) => typeof candidate === 'string')
  return (
    <div title={session.title} className="flex min-w-0 flex-1 gap-1.5 px-2 py-1">
      <span className="grid h-5 w-3 shrink-0 place-items-center">
        {state === 'working' ? (
          <Spinner size={12} />
        ) : (
          state && <span className={clsx('size-1.75 rounded-full', states[state].dot)} />
        )}
      </span>
      <div className="min-w-0 flex-1">
        <div className={clsx('truncate', marks?.unread && 'font-semibold', !session.title && 'text-faint')}>
          {session.title ?? t('common.untitled')}
        </div>
        <div className="flex gap-2 text-xs whitespace-nowrap text-faint">
          <span className="max-w-1/2 shrink-0 truncate">{agentName(session.agent)}</span>
          {state ? (
            <span className={clsx('truncate', states[state].text)}>{t(`rail.state.${state}`)}</span>
          ) : (
            session.hint && <span className="truncate">{say(session.hint)}</span>
          )}
          <span className="ml-auto tabular-nums">{relativeTime(session.updatedAt, now)}</span>
        </div>
      </div>
    </div>
  )
})
