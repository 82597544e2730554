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
