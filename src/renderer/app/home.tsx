import { MessagesSquare } from 'lucide-react'
import { shortcuts } from '../../shared/commands'
import { Button } from '../ui/button'
import { deferred } from '../ui/deferred'
import { EmptyState } from '../ui/empty-state'
import { Keys } from '../ui/keys'
import { runCommand } from './commands'
import { t } from './preferences'
import { useSessions } from './sessions'

const Welcome = deferred(async () => (await import('../welcome/welcome')).Welcome)

/** What shows while no session is chosen. */
export function Home() {
  const count = useSessions((sessions) => sessions.byKey.size)
  const complete = useSessions((sessions) => sessions.complete)
  if (count === 0) return complete && <Welcome />
  return (
    <EmptyState icon={MessagesSquare} title={t('session.home.title')} text={t('session.home.text', { count })}>
      {(['newSession', 'search'] as const).map((id) => (
        <Button key={id} onClick={() => runCommand(id)}>
          {t(`command.${id}`)}
          <Keys accelerator={shortcuts[id]} />
        </Button>
      ))}
    </EmptyState>
  )
}
