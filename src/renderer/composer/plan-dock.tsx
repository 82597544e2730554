import { clsx } from 'clsx'
import { ChevronRight, Circle, CircleCheck, CircleDot } from 'lucide-react'
import { memo } from 'react'
import { t } from '../app/preferences'
import { useView } from '../session/view'

const marks = {
  pending: { Icon: Circle, tint: 'text-faint' },
  in_progress: { Icon: CircleDot, tint: 'text-accent' },
  completed: { Icon: CircleCheck, tint: 'text-ok' },
}

/** The agent's current plan: one line with the step in hand, which opens to the whole list. In a low window it gives way to a request. */
export const PlanDock = memo(function PlanDock({ crowded }: { crowded: boolean }) {
  const plan = useView(({ transcript }) => transcript.plan)
  if (!plan?.length) return null
  const done = plan.filter(({ status }) => status === 'completed').length
  const current = plan.find(({ status }) => status === 'in_progress') ?? plan.find(({ status }) => status === 'pending')
  return (
    <details
      aria-label={t('composer.plan.title')}
      className={clsx('group shrink-0 rounded-lg border bg-sunken', crowded && '[@media(height<40rem)]:hidden')}
    >
      <summary className="flex h-8 items-center gap-2 rounded-lg px-3 text-sm">
        <ChevronRight aria-hidden size={14} className="shrink-0 text-faint group-open:rotate-90" />
        <span className="shrink-0 font-medium">{t('composer.plan.title')}</span>
        <span className="truncate text-soft group-open:hidden">{current?.content}</span>
        <span className="ml-auto shrink-0 text-faint tabular-nums">
          {t('composer.plan.progress', { done, total: plan.length })}
        </span>
      </summary>
      <ol tabIndex={0} className="max-h-[20vh] overflow-y-auto px-3 pb-2">
        {plan.map(({ content, status }, index) => {
          const { Icon, tint } = marks[status]
          return (
            <li key={index} className={clsx('flex gap-2 py-0.5 wrap-anywhere', status === 'completed' && 'text-faint')}>
              <Icon
                role="img"
                aria-label={t(`composer.plan.${status}`)}
                size={14}
                className={`mt-0.75 shrink-0 ${tint}`}
              />
              {content}
            </li>
          )
        })}
      </ol>
    </details>
  )
})
