import { ArrowLeft, Ellipsis, TextSearch, Unplug } from 'lucide-react'
import type { KeyboardEvent } from 'react'
import { shortcuts } from '../../shared/commands'
import type { SessionSummary } from '../../shared/session'
import { useLiveState } from '../app/live'
import { runCommand, useCommand } from '../app/commands'
import { show, showTab, type Tab, useNavigation, useParentScreen } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { Outline } from '../inspector/outline'
import { OpenRailButton } from '../rail/open-button'
import { ChangedCount } from '../review/session-changes'
import { Button, IconButton } from '../ui/button'
import { placeName } from '../ui/format'
import { showSessionMenu } from './actions'
import { useSessionCommands } from './use-commands'

const tabs: Tab[] = ['transcript', 'changes', 'context']
const countId = 'changed-count'

export function Header({ session }: { session: SessionSummary }) {
  const live = useLiveState(session)
  const parent = useParentScreen()
  useSessionCommands(session)
  return (
    <header className="@container flex h-12 shrink-0 items-center gap-1 border-b px-2">
      <OpenRailButton />
      {parent && <IconButton icon={ArrowLeft} label={t('session.toParent')} onClick={() => show(parent)} />}
      <div className="min-w-0 flex-1 px-2.5 @max-lg:pr-0">
        <h1 className="truncate leading-4.5 font-medium">{session.title ?? t('common.untitled')}</h1>
        <p className="truncate text-xs text-faint" title={session.cwd}>
          {[agentName(session.agent), placeName(session), session.branch].filter(Boolean).join(' · ')}
        </p>
      </div>
      {live && (
        <Button
          variant="ghost"
          icon={Unplug}
          title={t('session.disconnectHint')}
          onClick={() => runCommand('disconnect')}
        >
          <span className="@max-2xl:sr-only">{t('command.disconnect')}</span>
        </Button>
      )}
      <Tabs />
      <Outline session={session} />
      <IconButton
        icon={TextSearch}
        label={t('command.find')}
        keys={shortcuts.find}
        className="@max-lg:hidden"
        onClick={() => runCommand('find')}
      />
      <IconButton
        icon={Ellipsis}
        label={t('session.more')}
        aria-haspopup="menu"
        onClick={() => showSessionMenu(session)}
      />
    </header>
  )
}

function Tabs() {
  const current = useNavigation((navigation) => navigation.tab)
  useCommand('showTranscript', () => showTab('transcript'))
  useCommand('showChanges', () => showTab('changes'))
  useCommand('showContext', () => showTab('context'))
  function onKeyDown({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key]
    const next = step && tabs.at((tabs.indexOf(current) + step) % tabs.length)
    if (!next) return
    showTab(next)
    document.getElementById(`tab-${next}`)?.focus()
  }
  return (
    <div role="tablist" aria-label={t('session.views')} className="mx-1 flex shrink-0 rounded-lg bg-hover p-0.5">
      {tabs.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          type="button"
          role="tab"
          aria-selected={tab === current}
          aria-controls="session-panel"
          aria-describedby={tab === 'changes' ? countId : undefined}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => showTab(tab)}
          onKeyDown={onKeyDown}
          className="relative h-6 rounded-md px-2.5 @max-lg:px-1.5 text-sm text-soft hover:text-ink aria-selected:bg-[light-dark(white,#ffffff1c)] aria-selected:text-ink aria-selected:shadow-card"
        >
          {t(`session.tab.${tab}`)}
          {tab === 'changes' && <ChangedCount id={countId} />}
        </button>
      ))}
    </div>
  )
}
