import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'

interface Props {
  /** Of the sessions that are at work. */
  count: number
  label: string
  action: () => void | Promise<void>
  onClose: () => void
}

export function InterruptDialog({ count, label, action, onClose }: Props) {
  function goAhead() {
    onClose()
    Promise.try(action).catch(report)
  }
  return (
    <Dialog
      title={t('session.interrupt.title', { count })}
      width="narrow"
      onClose={onClose}
      actions={
        <>
          <Button data-autofocus onClick={onClose}>
            {t('common.cancel')}
          </Button>
          <Button variant="danger" onClick={goAhead}>
            {label}
          </Button>
        </>
      }
    >
      <p className="text-soft">{t('session.interrupt.text')}</p>
    </Dialog>
  )
}
