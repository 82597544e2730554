import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button } from './button'
import { Dialog } from './dialog'

interface Props {
  title: string
  text: string
  label: string
  action: () => void | Promise<void>
  onClose: () => void
}

/** Asks before something that cannot be taken back. */
export function ConfirmDialog({ title, text, label, action, onClose }: Props) {
  function goAhead() {
    onClose()
    Promise.try(action).catch(report)
  }
  return (
    <Dialog
      title={title}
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
      <p className="text-soft">{text}</p>
    </Dialog>
  )
}
