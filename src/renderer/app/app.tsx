import { useEffect, useState } from 'react'
import { sessionKey } from '../../shared/session'
import { Rail } from '../rail/rail'
import { afterPaint } from '../ui/after-paint'
import { Boundary } from '../ui/boundary'
import { deferred } from '../ui/deferred'
import { Announcer } from './announcer'
import { useCommand } from './commands'
import { call } from './ipc'
import { readingPlaces } from './keep-focus'
import { openDialog, show, useNavigation } from './navigation'
import { usePreferences } from './preferences'
import { folderForNew, useSessions } from './sessions'
import { ToastStack } from './toast-stack'

// The list is painted before the rest of the window's code loads.
const Screens = deferred(async () => (await import('./screens')).Screens)
const Dialogs = deferred(async () => (await import('./dialogs')).Dialogs)
const ExpiryOffer = deferred(async () => (await import('../expiry/expiry-offer')).ExpiryOffer)

export function App() {
  const language = usePreferences((preferences) => preferences.language)
  const [isPainted, setPainted] = useState(false)
  useEffect(() => afterPaint(() => setPainted(true)), [])
  return <Shell key={language} isPainted={isPainted} />
}

function Shell({ isPainted }: { isPainted: boolean }) {
  const screen = useNavigation((navigation) => navigation.screen)
  useCommand('newSession', () => {
    const current = screen.kind === 'session' ? useSessions.getState().byKey.get(sessionKey(screen.ref)) : undefined
    useNavigation.setState({ dialogs: [] })
    show({ kind: 'new', machine: current?.machine, agent: current?.agent, cwd: current && folderForNew(current) })
  })
  useCommand('search', () => openDialog({ kind: 'search' }))
  useCommand('palette', () => openDialog({ kind: 'palette' }))
  useCommand('settings', () => openDialog({ kind: 'settings' }))
  useCommand('usage', () => show({ kind: 'usage' }))
  useCommand('doctor', () => openDialog({ kind: 'doctor' }))
  useCommand('trafficLog', () => openDialog({ kind: 'traffic' }))
  useCommand('refresh', () => call('sessions.refresh'))
  useCommand('toggleRail', () => useNavigation.setState(({ railOpen }) => ({ railOpen: !railOpen })))
  return (
    <div className="flex h-screen">
      <Rail />
      <main data-refocus={readingPlaces} className="relative flex min-w-0 flex-1 flex-col">
        <Boundary key={screen.kind === 'session' ? sessionKey(screen.ref) : JSON.stringify(screen)}>
          {(isPainted || screen.kind === 'session') && <Screens screen={screen} />}
        </Boundary>
        {isPainted && <ExpiryOffer />}
        <ToastStack place="main" />
        <Announcer />
      </main>
      {isPainted && <Dialogs />}
    </div>
  )
}
