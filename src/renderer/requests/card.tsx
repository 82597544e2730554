import type { LucideIcon } from 'lucide-react'
import { type ReactNode, useId, useRef } from 'react'
import { t } from '../app/preferences'
import { type AnswerButton, Answers } from './answers'
import { useLeastHeight } from './use-least-height'

interface Props {
  icon: LucideIcon
  title: string
  aside?: string
  /** How many more wait behind this one. */
  more: number
  buttons: AnswerButton[]
  children: ReactNode
}

/** One open request. However much it has to show, its answers stay in view. */
export function Card({ icon: Icon, title, aside, more, buttons, children }: Props) {
  const id = useId()
  const details = useRef<HTMLDivElement>(null)
  const minHeight = useLeastHeight(details)
  return (
    <div
      role="group"
      aria-labelledby={id}
      style={{ minHeight }}
      className="flex min-h-28 flex-col rounded-xl border border-waiting/45 bg-raised has-[form]:shrink-50"
    >
      <div className="flex shrink-0 items-center gap-2 px-3 py-2">
        <Icon aria-hidden size={15} className="shrink-0 text-waiting" />
        <p id={id} className="flex-1 font-medium">
          {title}
        </p>
        {aside && <p className="max-w-1/2 truncate text-sm text-faint">{aside}</p>}
        {more > 0 && <p className="text-sm text-faint">{t('composer.request.more', { count: more })}</p>}
      </div>
      <div
        ref={details}
        tabIndex={0}
        className="max-h-[42vh] min-h-0 overflow-y-auto px-3 [container-type:scroll-state]"
      >
        <div className="space-y-2">{children}</div>
        {/* Scroll bars can be hidden, and nobody should approve a command whose end they did not know of. */}
        <div aria-hidden className="invisible sticky bottom-0 h-0 [@container_scroll-state(scrollable:bottom)]:visible">
          <span className="absolute right-1 bottom-1 rounded-full border border-line-strong bg-raised px-2 text-xs text-waiting">
            {t('composer.request.scroll')}
          </span>
        </div>
      </div>
      <Answers buttons={buttons} details={details} />
    </div>
  )
}
