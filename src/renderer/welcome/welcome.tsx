import { Plus } from 'lucide-react'
import icon from '../../../resources/icons/icon.png'
import { openDialog, show } from '../app/navigation'
import { t, usePreferences } from '../app/preferences'
import { AgentCard, AgentList } from '../settings/agent-card'
import { Button } from '../ui/button'

/** The first screen, while there is no session: what was found, and what to do next. */
export function Welcome() {
  const agents = usePreferences((preferences) => preferences.agents)
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-xl flex-col gap-6 p-8">
        <div className="flex flex-col items-center gap-1.5 text-center">
          <img src={icon} alt="" className="mb-2 size-14" />
          <h1 className="text-xl font-semibold">{t('settings.welcome.title')}</h1>
          <p className="max-w-md text-prose text-soft">{t('settings.welcome.text')}</p>
        </div>
        <section className="flex flex-col gap-2">
          <h2 className="px-1 text-sm font-medium text-soft">{t('settings.welcome.found')}</h2>
          <AgentList>
            {agents.map((agent) => (
              <AgentCard key={agent.id} agent={agent} />
            ))}
          </AgentList>
          <p className="px-1 text-sm text-faint">{t('settings.welcome.adapters')}</p>
        </section>
        <div className="flex flex-wrap justify-center gap-2">
          <Button variant="primary" icon={Plus} onClick={() => show({ kind: 'new' })}>
            {t('settings.welcome.start')}
          </Button>
          <Button onClick={() => openDialog({ kind: 'settings', page: 'agents' })}>
            {t('settings.welcome.other')}
          </Button>
          <Button variant="ghost" onClick={() => openDialog({ kind: 'doctor' })}>
            {t('settings.welcome.missing')}
          </Button>
        </div>
      </div>
    </div>
  )
}
