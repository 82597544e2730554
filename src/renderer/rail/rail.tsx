import { Search, Settings, SquarePen } from 'lucide-react'
import { activityOf } from '../../shared/live'
import { shortcuts } from '../../shared/commands'
import { sessionKey } from '../../shared/session'
import { useLiveStates } from '../app/live'
import { runCommand, useCommand } from '../app/commands'
import { showSession, useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { ToastStack } from '../app/toast-stack'
import { IconButton } from '../ui/button'
import { Hints } from './hints'
import { SessionTree } from './session-tree'
import { useEntries, useSelectedKey } from './use-entries'

export function Rail() {
  const open = useNavigation((navigation) => navigation.railOpen)
  const entries = useEntries()
  const selected = useSelectedKey()

  function step(by: number) {
    const sessions = entries.filter((entry) => entry.kind === 'session')
    const next = sessions[sessions.findIndex(({ key }) => key === selected) + by]
    if (next) showSession(next.session)
  }
  useCommand('nextSession', () => step(1))
  useCommand('previousSession', () => step(-1))
  useCommand('nextWaiting', () => {
    const waiting = Object.values(useLiveStates.getState()).filter((state) => activityOf(state) === 'waiting')
    const next = waiting[waiting.findIndex((state) => sessionKey(state) === selected) + 1] ?? waiting[0]
    if (next) showSession(next)
  })

  return (
    <nav
      aria-label={t('rail.sessions')}
      hidden={!open}
      className="flex w-[clamp(13rem,26vw,19rem)] shrink-0 flex-col border-r bg-panel"
    >
      <div className="flex h-12 shrink-0 items-center gap-0.5 pr-2.5 pl-4">
        <span className="flex-1 font-semibold tracking-tight select-none">Rejoin</span>
        {(
          [
            ['search', Search],
            ['settings', Settings],
            ['newSession', SquarePen],
          ] as const
        ).map(([id, icon]) => (
          <IconButton
            key={id}
            icon={icon}
            label={t(`command.${id}`)}
            keys={shortcuts[id]}
            onClick={() => runCommand(id)}
          />
        ))}
      </div>
      <SessionTree entries={entries} selected={selected} />
      <Hints />
      <ToastStack place="rail" />
    </nav>
  )
}
