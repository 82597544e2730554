import { clsx } from 'clsx'
import { X } from 'lucide-react'
import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { t } from '../app/preferences'
import { IconButton } from './button'

const widths = { narrow: 'w-[28rem]', medium: 'w-[42rem]', wide: 'w-[60rem]' }

interface ModalProps {
  title: string
  width?: keyof typeof widths
  onClose: () => void
  children: ReactNode
}

/** A bare modal surface, open while it is mounted. Focus goes to the `data-autofocus` element, and back on closing. */
export function Modal({ title, width = 'medium', onClose, children }: ModalProps) {
  const element = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = element.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>('[data-autofocus]')?.focus()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={element}
      aria-label={title}
      data-refocus="[data-autofocus]"
      closedby="any"
      onCancel={(event) => {
        // React lets a nested dialog's or a file input's `cancel` bubble up to here.
        if (event.target !== event.currentTarget) return
        event.preventDefault()
        onClose()
      }}
      className={clsx(
        'mx-auto mt-[10vh] max-h-[80vh] max-w-[calc(100vw-2rem)] flex-col overflow-hidden rounded-xl border border-line-strong bg-raised text-ink shadow-float outline-none backdrop:bg-[#0005] open:flex low:mt-3 low:max-h-[calc(100vh-1.5rem)]',
        widths[width],
      )}
    >
      {children}
    </dialog>
  )
}

/** A modal with a heading, a scrolling body and a row of buttons. */
export function Dialog({ actions, children, ...modal }: ModalProps & { actions?: ReactNode }) {
  return (
    <Modal {...modal}>
      <div className="flex items-center justify-between py-2.5 pr-2.5 pl-5">
        <h2 className="text-lg font-semibold">{modal.title}</h2>
        <IconButton icon={X} label={t('common.close')} onClick={modal.onClose} />
      </div>
      <div className="flex min-h-0 flex-col gap-3 overflow-y-auto px-5 pt-1 pb-5">{children}</div>
      {actions && <div className="flex justify-end gap-2 border-t px-5 py-3">{actions}</div>}
    </Modal>
  )
}
