import { clsx } from 'clsx'
import {
  Archive,
  BellOff,
  ChevronRight,
  EyeOff,
  GitBranch,
  Info,
  Link2,
  type LucideIcon,
  SquareTerminal,
} from 'lucide-react'
import { memo } from 'react'
import { type Presence, type Standing, standingOf } from '../../shared/presence'
import { placeOfKey, projectOf, thisMachine } from '../../shared/session'
import { isOnline, useMachines } from '../app/machines'
import { agentName, say, t } from '../app/preferences'
import { usePresence } from '../app/presences'
import { type Listed, useSessions } from '../app/sessions'
import { ExpiryMark } from '../expiry/expiry-mark'
import { AgentMark } from '../ui/agent-mark'
import { describeCall } from '../ui/describe-call'
import { baseName, placeName, relativeTime } from '../ui/format'
import { activeGroup, isFolder, isLost, pinnedGroup, type RailEntry } from './entries'

export function GroupLine({
  entry: { group, count, open, missing },
}: {
  entry: Extract<RailEntry, { kind: 'group' }>
}) {
  const marks = useSessions(({ folders }) => folders[group])
  // For the name of its home folder.
  useMachines(({ states }) => states.get(placeOfKey(group).machine)?.kind)
  const folder = isFolder(group) ? placeName(placeOfKey(group)) : ''
  const name =
    baseName(folder) ||
    t(group === activeGroup ? 'rail.active' : group === pinnedGroup ? 'rail.pinned' : 'rail.noFolder')
  return (
    <div title={folder} className="flex min-w-0 flex-1 items-center gap-1.5 self-end px-2 pb-1 text-xs text-faint">
      <ChevronRight aria-hidden size={14} className={clsx('shrink-0 p-px', open && 'rotate-90')} />
      <span className="max-w-[70%] shrink-0 truncate text-sm font-medium text-soft">{name}</span>
      {missing ? (
        <span className="flex-1 truncate text-waiting">{t('rail.folderMissing')}</span>
      ) : (
        <span className="flex-1 truncate">{folder.slice(0, folder.lastIndexOf(name)).replace(/[\\/]$/, '')}</span>
      )}
      {marks?.hidden && <Sign icon={EyeOff} label={t('rail.state.hidden')} />}
      {marks?.muted && <Sign icon={BellOff} label={t('rail.folder.muted')} />}
      <span className="tabular-nums">{count}</span>
    </div>
  )
}

/** Nothing moves, so that a list of sessions at work costs nothing to show. */
const looks: Record<Standing, { dot: string; text: string }> = {
  waiting: { dot: 'bg-waiting ring-3 ring-waiting/25', text: 'font-medium text-waiting' },
  failed: { dot: 'bg-failed ring-3 ring-failed/25', text: 'font-medium text-failed' },
  working: { dot: 'border-2 border-accent', text: 'text-soft' },
  unread: { dot: 'bg-accent', text: 'text-soft' },
}

/** Most sessions are on one of these, which tells nothing. */
const usualBranch = /^(main|master|trunk)$/

interface Props {
  session: Listed
  now: number
  /** Among the active sessions, it has a second line. */
  detailed: boolean
}

export const SessionLine = memo(function SessionLine({ session: listed, now, detailed }: Props) {
  // A row that is held in place for the pointer still shows what is so now.
  const session = useSessions(({ byKey }) => byKey.get(listed.key)) ?? listed
  const { key, title, branch } = session
  const presence = usePresence(key)
  const marks = useSessions((sessions) => sessions.marks[key])
  const standing = standingOf(presence, marks?.unread)
  const time = presence && presence.status !== 'idle' && presence.since > 0 ? presence.since : session.updatedAt
  const where = session.machine === thisMachine ? '' : `${session.machine}:`
  const folder = isLost(session) ? t('rail.folderMissing') : where + baseName(projectOf(session))
  const told = usualBranch.test(branch ?? '') ? undefined : branch
  const aside =
    detailed || (marks?.pinned && where) ? folder : (told ?? (session.worktree && baseName(session.worktree.top)))
  const tooltip = [title, [agentName(session.agent), placeName(session), branch].filter(Boolean).join(' · ')]
  return (
    <div title={tooltip.filter(Boolean).join('\n')} className="flex min-w-0 flex-1 flex-col justify-center px-2">
      <div className="flex items-center gap-1.5">
        <AgentMark agent={session.agent} />
        <span className={clsx('min-w-0 flex-1 truncate', marks?.unread && 'font-semibold', !title && 'text-faint')}>
          {title ?? t('common.untitled')}
        </span>
        {aside && (
          <span className="flex max-w-[28%] items-center gap-0.5 text-xs text-faint">
            {!detailed && <GitBranch aria-hidden size={10} className="shrink-0" />}
            <span className="truncate">{aside}</span>
          </span>
        )}
        {session.hint && <Sign icon={Info} label={say(session.hint)} />}
        <ExpiryMark session={session} now={now} />
        {session.archived && <Sign icon={Archive} label={t('rail.state.archived')} />}
        {marks?.hidden && <Sign icon={EyeOff} label={t('rail.state.hidden')} />}
        {presence?.program && !detailed && <Sign icon={SquareTerminal} label={t('rail.state.held')} />}
        {presence && !presence.program && !standing && <Sign icon={Link2} label={t('rail.state.connected')} />}
        {standing && !detailed && <Dot standing={standing} />}
        {standing && (!detailed || standing === 'unread') && (
          <span className="sr-only">{t(`presence.standing.${standing}`)}</span>
        )}
        <span className="shrink-0 text-xs text-faint tabular-nums">{relativeTime(time, now)}</span>
      </div>
      {detailed && <Doing standing={standing} presence={presence} session={session} />}
    </div>
  )
})

function Doing({ standing, presence, session }: { standing?: Standing; presence?: Presence; session: Listed }) {
  const isOffline = useMachines(() => !isOnline(session.machine))
  const { call, words, problem, status = 'idle' } = presence ?? {}
  const { verb, subject } = call ? describeCall(call, session.cwd) : { subject: problem ? say(problem) : words }
  return (
    <div className="flex items-center gap-1.5 text-xs whitespace-nowrap text-faint">
      <Dot standing={standing} />
      <span className={standing && looks[standing].text}>
        {t(
          status !== 'idle'
            ? `presence.standing.${status}`
            : isOffline
              ? 'machines.isOffline'
              : standing
                ? 'presence.finished'
                : 'presence.idle',
        )}
      </span>
      <span className="flex-1 truncate">{[verb, subject ?? session.branch].filter(Boolean).join(' ')}</span>
      {presence?.program && <Sign icon={SquareTerminal} label={t('rail.state.held')} />}
    </div>
  )
}

function Dot({ standing }: { standing?: Standing }) {
  return (
    <span aria-hidden className="grid w-3.5 shrink-0 place-items-center">
      {standing && <span className={clsx('size-2 rounded-full', looks[standing].dot)} />}
    </span>
  )
}

function Sign({ icon: Icon, label }: { icon: LucideIcon; label: string }) {
  return (
    <span title={label} className="shrink-0 text-faint opacity-70">
      <Icon aria-hidden size={12} />
      <span className="sr-only">{label}</span>
    </span>
  )
}
