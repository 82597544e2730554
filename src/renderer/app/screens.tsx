import { NewSession } from '../new-session/new-session'
import { SessionScreen } from '../session/session-screen'
import { warmUp } from '../session/warm-up'
import { deferred } from '../ui/deferred'
import { Home } from './home'
import type { Screen } from './navigation'

const UsageScreen = deferred(async () => (await import('../usage/usage-screen')).UsageScreen)

warmUp()

export function Screens({ screen }: { screen: Screen }) {
  switch (screen.kind) {
    case 'session':
      return <SessionScreen of={screen.ref} />
    case 'new':
      return <NewSession machine={screen.machine} cwd={screen.cwd} agent={screen.agent} />
    case 'usage':
      return <UsageScreen />
    case 'home':
      return <Home />
  }
}
