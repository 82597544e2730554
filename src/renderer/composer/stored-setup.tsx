import { Plug } from 'lucide-react'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { useAsync } from '../ui/use-async'

/** What a session that is not connected last ran with. Only its agent knows what else there is to choose. */
export function StoredSetup({ session, onConnect }: { session: SessionSummary; onConnect: () => void }) {
  // Another program may have changed them by the time that it lets go.
  const { value: setup } = useAsync(`${sessionKey(session)} ${session.held}`, () =>
    call('session.setup', refOf(session)),
  )
  const known = (['mode', 'model', 'effort'] as const).filter((name) => setup?.[name])
  return (
    <>
      {known.map((name) => (
        <span
          key={name}
          title={t(`composer.stored.${name}`)}
          className="max-w-56 truncate px-2 text-sm text-faint low:first-of-type:shrink-0 low:nth-of-type-3:hidden"
        >
          {name === 'effort' ? t('composer.stored.effortIs', { effort: setup?.effort ?? '' }) : setup?.[name]}
        </span>
      ))}
      <Button
        variant="ghost"
        icon={Plug}
        title={t('composer.stored.connectHint')}
        className="font-normal"
        onClick={onConnect}
      >
        {t('composer.stored.connect')}
      </Button>
    </>
  )
}
