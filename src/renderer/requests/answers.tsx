/** The buttons that answer a request. They never take focus, and never act on a key or click that came too soon. */
import { useEffect, useEffectEvent, useRef } from 'react'
import { acceleratorOf, keysLabel, runCommand } from '../app/commands'
import { Button } from '../ui/button'
import { Keys } from '../ui/keys'
import { useArmed } from './use-armed'

export interface AnswerButton {
  label: string
  primary?: boolean
  /** An accelerator that works wherever focus is, so it must be none that edits text. */
  keys?: string
  onChoose: () => void
}

export function Answers({ buttons }: { buttons: AnswerButton[] }) {
  const row = useRef<HTMLDivElement>(null)
  const armed = useArmed(row)
  const pressedEarly = useRef(false)

  const onShortcut = useEffectEvent((event: KeyboardEvent) => {
    const button = buttons.find(({ keys }) => keys === acceleratorOf(event))
    if (!button || event.isComposing || event.getModifierState('AltGraph')) return
    event.preventDefault()
    const covered = document.querySelector(':modal') !== null || !row.current?.checkVisibility()
    if (armed && !covered && !event.repeat) button.onChoose()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onShortcut(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])

  return (
    <div ref={row} className="@container flex shrink-0 flex-wrap gap-1.5 px-3 pt-2 pb-2.5">
      {buttons.map(({ label, primary, keys, onChoose }, index) => (
        <Button
          key={index}
          variant={primary ? 'primary' : 'secondary'}
          aria-disabled={!armed}
          title={keys && keysLabel(keys)}
          className="max-w-full py-1 text-left wrap-anywhere transition-opacity aria-disabled:opacity-60 @max-xl:[&>kbd]:hidden"
          onPointerDown={() => (pressedEarly.current = !armed)}
          onKeyDown={(event) => {
            pressedEarly.current = !armed || event.repeat
            // Someone who types here believes that they are in the message box. Their next space must not press this.
            const types = (/^\S$/u.test(event.key) || event.key === 'Process') && !event.ctrlKey && !event.metaKey
            if (types) runCommand('focusComposer')
          }}
          onClick={(event) => {
            if (armed && !pressedEarly.current && event.detail < 2) onChoose()
            pressedEarly.current = false
          }}
        >
          {label}
          {keys && <Keys accelerator={keys} />}
        </Button>
      ))}
    </div>
  )
}
