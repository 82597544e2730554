import { thisMachine } from '../../shared/session'
import type { Settings } from '../../shared/settings'
import { call } from '../app/ipc'
import { usePreferences } from '../app/preferences'
import { report } from '../app/toasts'

/** Settings take effect as they are changed. There is no Save button. */
export function changeSettings(change: Partial<Settings>): void {
  const settings = { ...usePreferences.getState().settings, ...change }
  // Shown at once, so that a second change builds on this one.
  usePreferences.setState({ settings })
  call('settings.save', settings).catch(report)
}

/** The commands of one machine's agents. Custom agents are this machine's alone. */
export function useCommands(machine: string): Pick<Settings, 'commands' | 'customAgents'> {
  const settings = usePreferences((preferences) => preferences.settings)
  if (machine === thisMachine) return settings
  return { commands: settings.machines.find(({ name }) => name === machine)?.commands ?? {}, customAgents: [] }
}

export function changeCommands(machine: string, commands: Settings['commands']): void {
  const machines = usePreferences
    .getState()
    .settings.machines.map((one) => (one.name === machine ? { ...one, commands } : one))
  changeSettings(machine === thisMachine ? { commands } : { machines })
}
