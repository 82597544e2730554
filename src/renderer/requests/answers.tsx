/**
 * The buttons that answer a request. They never take focus, and never act on a key or click that came too soon.
 * While what they would allow is out of sight, one that allows it scrolls there instead.
 */
import { type RefObject, useEffect, useEffectEvent, useRef } from 'react'
import { acceleratorOf, keysLabel, runCommand } from '../app/commands'
import { Button } from '../ui/button'
import { Keys } from '../ui/keys'
import { useArmed } from './use-armed'
import { useInSight } from './use-in-sight'

export interface AnswerButton {
  label: string
  primary?: boolean
  allows?: boolean
  /** An accelerator that works wherever focus is, so it must be none that edits text. */
  keys?: string
  onChoose: () => void
}

export function Answers({ buttons, details }: { buttons: AnswerButton[]; details: RefObject<HTMLElement | null> }) {
  const row = useRef<HTMLDivElement>(null)
  const armed = useArmed(row)
  const inSight = useInSight(details)
  const pressedEarly = useRef(false)

  function choose({ allows, onChoose }: AnswerButton): void {
    if (inSight || !allows) onChoose()
    else details.current?.scrollIntoView({ block: 'nearest' })
  }

  const onShortcut = useEffectEvent((event: KeyboardEvent) => {
    const button = buttons.find(({ keys }) => keys === acceleratorOf(event))
    if (!button || event.isComposing || event.getModifierState('AltGraph')) return
    event.preventDefault()
    const covered = document.querySelector(':modal') !== null || !row.current?.checkVisibility()
    if (armed && !covered && !event.repeat) choose(button)
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onShortcut(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])

  return (
    <div ref={row} className="@container flex shrink-0 flex-wrap gap-1.5 px-3 pt-2 pb-2.5">
      {buttons.map((button, index) => (
        <Button
          key={index}
          variant={button.primary ? 'primary' : 'secondary'}
          aria-disabled={!armed || (button.allows && !inSight)}
          title={button.keys && keysLabel(button.keys)}
          className="max-w-full py-1 text-left wrap-anywhere transition-opacity aria-disabled:opacity-60 @max-xl:[&>kbd]:hidden"
          onPointerDown={() => (pressedEarly.current = !armed)}
          onKeyDown={(event) => {
            pressedEarly.current = !armed || event.repeat
            // Someone who types here believes that they are in the message box. Their next space must not press this.
            const types = (/^\S$/u.test(event.key) || event.key === 'Process') && !event.ctrlKey && !event.metaKey
            if (types) runCommand('focusComposer')
          }}
          onClick={(event) => {
            if (armed && !pressedEarly.current && event.detail < 2) choose(button)
            pressedEarly.current = false
          }}
        >
          {button.label}
          {button.keys && <Keys accelerator={button.keys} />}
        </Button>
      ))}
    </div>
  )
}
