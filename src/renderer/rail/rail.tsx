import { ChartColumn, Search, Settings, SquarePen } from 'lucide-react'
import { shortcuts } from '../../shared/commands'
import { needsUser } from '../../shared/presence'
import { keysLabel, runCommand, useCommand } from '../app/commands'
import { showSession, useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { usePresences } from '../app/presences'
import { ToastStack } from '../app/toast-stack'
import { LinkLines } from '../machines/link-state'
import { IconButton } from '../ui/button'
import { Hints } from './hints'
import { nextActive } from './next-active'
import { PickedBar } from './picking'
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
  const needed = usePresences((presences) => Object.values(presences).filter(needsUser).length)
  useCommand('nextWaiting', () => {
    const next = nextActive(selected)
    if (next) showSession(next)
  })

  return (
    <nav
      aria-label={t('rail.sessions')}
      hidden={!open}
      data-refocus="input[type=search], [role=tree]"
      className="flex w-[clamp(13rem,26vw,19rem)] shrink-0 flex-col border-r bg-panel"
    >
      <div className="flex h-12 shrink-0 items-center gap-0.5 pr-2.5 pl-4">
        <div className="@container min-w-0 flex-1 select-none">
          {needed > 0 ? (
            <button
              type="button"
              title={`${t('command.nextWaiting')} (${keysLabel(shortcuts.nextWaiting)})`}
              className="-ml-2 block max-w-full truncate rounded-full bg-waiting/12 px-2 py-0.5 text-sm font-medium text-waiting"
              onClick={() => runCommand('nextWaiting')}
            >
              <span className="@max-[5rem]:sr-only">{t('rail.needYou', { count: needed })}</span>
              <span aria-hidden data-count={needed} className="@max-[5rem]:before:content-[attr(data-count)]" />
            </button>
          ) : (
            <span className="font-semibold tracking-tight">Rejoin</span>
          )}
        </div>
        {(
          [
            ['search', Search],
            ['usage', ChartColumn],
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
      <PickedBar />
      <Hints />
      <LinkLines />
      <ToastStack place="rail" />
    </nav>
  )
}
