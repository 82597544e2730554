import { sessionKey } from '../../shared/session'
import { NewSession } from '../new-session/new-session'
import { Rail } from '../rail/rail'
import { SessionScreen } from '../session/session-screen'
import { Boundary } from '../ui/boundary'
import { Announcer } from './announcer'
import { useCommand } from './commands'
import { Dialogs } from './dialogs'
import { Home } from './home'
import { call } from './ipc'
import { openDialog, type Screen, show, useNavigation } from './navigation'
import { usePreferences } from './preferences'
import { useSessions } from './sessions'
import { ToastStack } from './toast-stack'

export function App() {
  const language = usePreferences((preferences) => preferences.language)
  return <Shell key={language} />
}

function Shell() {
  const screen = useNavigation((navigation) => navigation.screen)
  useCommand('newSession', () => {
    const current = screen.kind === 'session' ? useSessions.getState().byKey.get(sessionKey(screen.ref)) : undefined
    useNavigation.setState({ dialogs: [] })
    show({ kind: 'new', agent: current?.agent, cwd: current?.folderMissing ? undefined : current?.cwd })
  })
  useCommand('search', () => openDialog({ kind: 'search' }))
  useCommand('palette', () => openDialog({ kind: 'palette' }))
  useCommand('settings', () => openDialog({ kind: 'settings' }))
  useCommand('doctor', () => openDialog({ kind: 'doctor' }))
  useCommand('trafficLog', () => openDialog({ kind: 'traffic' }))
  useCommand('refresh', () => call('sessions.refresh'))
  useCommand('toggleRail', () => useNavigation.setState(({ railOpen }) => ({ railOpen: !railOpen })))
  return (
    <div className="flex h-screen">
      <Rail />
      <main className="relative flex min-w-0 flex-1 flex-col">
        <Boundary key={screen.kind === 'session' ? sessionKey(screen.ref) : JSON.stringify(screen)}>
          <Content screen={screen} />
        </Boundary>
        <ToastStack />
        <Announcer />
      </main>
      <Dialogs />
    </div>
  )
}

function Content({ screen }: { screen: Screen }) {
  switch (screen.kind) {
    case 'session':
      return <SessionScreen {...screen.ref} />
    case 'new':
      return <NewSession cwd={screen.cwd} agent={screen.agent} />
    case 'home':
      return <Home />
  }
}
