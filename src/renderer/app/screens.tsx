import { NewSession } from '../new-session/new-session'
import { SessionScreen } from '../session/session-screen'
import { warmUp } from '../transcript/warm-up'
import { Home } from './home'
import type { Screen } from './navigation'

warmUp()

export function Screens({ screen }: { screen: Screen }) {
  switch (screen.kind) {
    case 'session':
      return <SessionScreen of={screen.ref} />
    case 'new':
      return <NewSession cwd={screen.cwd} agent={screen.agent} />
    case 'home':
      return <Home />
  }
}
