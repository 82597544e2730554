/** What the user has to know of a connected session that neither its options nor its transcript show. */
import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LiveState, SessionOption } from '../../shared/live'
import { agentName, t } from '../app/preferences'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'

interface Props {
  live: LiveState
  onStop: () => void
  onChange: (id: string, value: SessionOption['value']) => void
}

export function TurnNotes({ live, onStop, onChange }: Props) {
  const { options, inForce, shared, note, phase } = live
  const stop = phase.kind === 'working' && <Button onClick={onStop}>{t('composer.turn.stop')}</Button>
  return (
    <>
      {shared && stop && <Note text={t('composer.turn.shared', { agent: agentName(live.agent) })}>{stop}</Note>}
      {options.map((option) => {
        const kept = inForce[option.id]
        if (kept === undefined || kept === option.value) return null
        const values = { next: nameOf(option, option.value), current: nameOf(option, kept) }
        return (
          <Note key={option.id} text={t('composer.turn.deferred', values)}>
            {stop}
            <Button variant="ghost" onClick={() => onChange(option.id, kept)}>
              {t('common.cancel')}
            </Button>
          </Note>
        )
      })}
      {note && <ProblemNote tone="quiet" problem={note} />}
    </>
  )
}

/** With the values that the running turn really has. */
export function optionsInForce({ options, inForce }: LiveState): SessionOption[] {
  return options.map((option) => Object.assign({ ...option }, { value: inForce[option.id] ?? option.value }))
}

function nameOf(option: SessionOption, value: SessionOption['value']): string {
  if (option.type === 'select') return option.choices.find((choice) => choice.value === value)?.name ?? String(value)
  return t('composer.namedChoice', { option: option.name, choice: t(value ? 'composer.turn.on' : 'composer.turn.off') })
}

function Note({ text, children }: { text: string; children: ReactNode }) {
  return (
    <div className="flex shrink-0 items-start gap-1.5 rounded-lg border border-waiting/30 bg-waiting/6 py-1.5 pr-1.5 pl-3">
      <TriangleAlert aria-hidden size={15} className="mt-1.5 mr-1 shrink-0 text-waiting" />
      <p role="alert" className="min-w-0 flex-1 py-1">
        {text}
      </p>
      {children}
    </div>
  )
}
