/** Whichever component can carry out a command offers it while mounted. Menus, palette and keys all run it from here. */
import { useEffect, useEffectEvent } from 'react'
import { type CommandId, shortcuts } from '../../shared/commands'
import { usePreferences } from './preferences'
import { report } from './toasts'

const offered = new Map<CommandId, () => unknown>()
const commandIds = Object.keys(shortcuts) as CommandId[]

/** Pass a falsy action while the command does not apply. A rejection is reported to the user. */
export function useCommand(id: CommandId, action: (() => unknown) | false | undefined): void {
  const available = Boolean(action)
  const onRun = useEffectEvent(() => action && action())
  useEffect(() => {
    if (!available) return undefined
    const run = () => onRun()
    offered.set(id, run)
    return () => {
      if (offered.get(id) === run) offered.delete(id)
    }
  }, [id, available])
}

export function runCommand(id: CommandId): void {
  const action = offered.get(id)
  if (action) Promise.try(action).catch(report)
}

export function availableCommands(): CommandId[] {
  return commandIds.filter((id) => offered.has(id))
}

export function handleShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return
  const pressed = acceleratorOf(event)
  const id = availableCommands().find((candidate) => shortcuts[candidate] === pressed)
  if (!id) return
  event.preventDefault()
  runCommand(id)
}

export function acceleratorOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const [primary, other] = isMac() ? [metaKey, ctrlKey] : [ctrlKey, metaKey]
  // The key's position stands in where the layout has no Latin letters, or needs Shift for digits.
  const name = /^[a-z,.]$/i.test(key) ? key.toUpperCase() : code.replace(/^(Key|Digit|Arrow)/, '')
  return [other && 'Super', primary && 'CmdOrCtrl', altKey && 'Alt', shiftKey && 'Shift', name]
    .filter(Boolean)
    .join('+')
}

const macSymbols: Record<string, string> = { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥', Up: '↑', Down: '↓', Enter: '↵' }
const otherSymbols: Record<string, string> = { CmdOrCtrl: 'Ctrl', Up: '↑', Down: '↓' }

/** An accelerator as this platform writes it. */
export function keysLabel(accelerator: string): string {
  const [symbols, joint] = isMac() ? [macSymbols, ''] : [otherSymbols, '+']
  return accelerator
    .split('+')
    .map((key) => symbols[key] ?? key)
    .join(joint)
}

function isMac(): boolean {
  return usePreferences.getState().platform === 'darwin'
}
