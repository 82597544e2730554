/**
 * Toasts take room of their own, and so cover nothing. A dialog makes all else inert, so while one is open they are at
 * its foot. They are about what was on screen, and go when the user moves on to another session.
 */
import { type ReactNode, useEffect, useSyncExternalStore } from 'react'
import { createPortal } from 'react-dom'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'
import { useNavigation } from './navigation'
import { say } from './preferences'
import { dismiss, report, type Toast, useToasts } from './toasts'

/** A confirmation goes by itself, so it is kept to the rail, where that moves nothing under the pointer. */
export function ToastStack({ place }: { place: 'rail' | 'main' }) {
  const railOpen = useNavigation((navigation) => navigation.railOpen)
  const placeOf = ({ failed }: Toast) => (railOpen && !failed ? 'rail' : 'main')
  const toasts = useToasts((state) => state.toasts).filter((toast) => placeOf(toast) === place)
  useEffect(
    () =>
      useNavigation.subscribe(({ screen }, previous) => {
        if (JSON.stringify(screen) !== JSON.stringify(previous.screen)) useToasts.setState({ toasts: [] })
      }),
    [],
  )
  if (toasts.length === 0) return null
  return (
    <InTopDialog>
      <div className="order-last max-h-[35vh] shrink-0 space-y-1.5 overflow-y-auto border-t p-2">
        {toasts.map((toast) =>
          toast.action ? (
            <Offer key={JSON.stringify(toast)} toast={toast} action={toast.action} />
          ) : (
            <ProblemNote
              key={JSON.stringify(toast)}
              announce
              problem={toast.problem}
              tone={toast.failed ? 'failed' : 'quiet'}
              trusted={() => dismiss(toast)}
              onDismiss={() => dismiss(toast)}
            />
          ),
        )}
      </div>
    </InTopDialog>
  )
}

/** A confirmation with one next step. */
function Offer({ toast, action }: { toast: Toast; action: NonNullable<Toast['action']> }) {
  function run() {
    dismiss(toast)
    Promise.try(action.run).catch(report)
  }
  return (
    <div role="alert" className="flex items-center gap-2.5 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
      <p className="min-w-0 flex-1 wrap-anywhere">{say(toast.problem)}</p>
      <Button onClick={run}>{action.label}</Button>
    </div>
  )
}

function InTopDialog({ children }: { children: ReactNode }) {
  const dialog = useSyncExternalStore(watchDialogs, () => [...document.querySelectorAll('dialog:modal')].at(-1))
  return dialog ? createPortal(children, dialog) : children
}

function watchDialogs(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange)
  observer.observe(document.body, { subtree: true, attributeFilter: ['open'] })
  return () => observer.disconnect()
}
