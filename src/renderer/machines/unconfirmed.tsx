import { t } from '../app/preferences'
import { useDraft } from '../composer/drafts'
import { Sending } from '../composer/queue'

/** Messages that were on their way when a link went. */
export function Unconfirmed({ draftKey }: { draftKey: string }) {
  const messages = useDraft(draftKey, ({ unconfirmed }) => unconfirmed)
  if (!messages[0]) return null
  return (
    <>
      <Sending messages={messages} />
      <p role="status" className="px-1 text-sm text-faint">
        {t('machines.unconfirmed', { machine: messages[0].to.machine })}
      </p>
    </>
  )
}
