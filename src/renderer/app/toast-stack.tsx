import { useEffect, useRef } from 'react'
import { ProblemNote } from '../ui/problem-note'
import { useNavigation } from './navigation'
import { dismiss, useToasts } from './toasts'

export function ToastStack() {
  const toasts = useToasts((state) => state.toasts)
  const dialogs = useNavigation((navigation) => navigation.dialogs)
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // Showing it afresh puts it above any dialog that is open.
    element.current?.togglePopover(false)
    element.current?.togglePopover(toasts.length > 0)
  }, [toasts, dialogs])
  return (
    <div
      ref={element}
      popover="manual"
      className="inset-auto top-14 right-4 w-96 space-y-2 overflow-visible bg-transparent text-ink"
    >
      {toasts.map((toast) => (
        <div key={JSON.stringify(toast)} className="rounded-lg bg-raised shadow-float">
          <ProblemNote
            announce
            problem={toast.problem}
            tone={toast.failed ? 'failed' : 'quiet'}
            onDismiss={() => dismiss(toast)}
          />
        </div>
      ))}
    </div>
  )
}
