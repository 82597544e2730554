import { Plug } from 'lucide-react'
import { type SessionSummary, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { refOf } from '../app/sessions'
import { Button } from '../ui/button'
import { useAsync } from '../ui/use-async'
import { attempt } from './drafts'
import { focusBox } from './focus'

/** What a session that is not attached last ran with. Only its agent knows what else there is to choose. */
export function StoredSetup({ session }: { session: SessionSummary }) {
  const key = sessionKey(session)
  const { value: setup } = useAsync(key, () => call('session.setup', refOf(session)))
  const known = (['mode', 'model', 'effort'] as const).filter((name) => setup?.[name])
  return (
    <>
      {known.map((name) => (
        <span key={name} title={t(`composer.stored.${name}`)} className="max-w-56 truncate px-2 text-sm text-faint">
          {setup?.[name]}
        </span>
      ))}
      <Button
        variant="ghost"
        icon={Plug}
        title={t('composer.stored.connectHint')}
        className="font-normal"
        onClick={() => {
          focusBox(key)
          void attempt(key, () => call('chat.connect', refOf(session)))
        }}
      >
        {t('composer.stored.connect')}
      </Button>
    </>
  )
}
