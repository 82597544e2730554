/** Tells the operating system that Rejoin opens `rejoin://` links, and whether it starts at login. */
import { app } from 'electron'
import icon from '../../../resources/icons/icon.png?asset'
import { scheme } from '../../shared/links'
import { messageOf } from '../../shared/problem'
import type { Desktop } from './desktop'
import { writeAutostart, writeLauncher } from './desktop-entry'
import { hiddenFlag } from './launch-arguments'

/** Keeps this work away from the first screen. */
const delayMs = 3000

export function register({ data, preferences, window }: Desktop): void {
  // A run on a data folder of its own, such as the demo, is not the user's Rejoin.
  if (app.commandLine.hasSwitch('user-data-dir')) return
  const path = process.env.APPIMAGE ?? process.execPath
  const args = process.defaultApp ? [app.getAppPath()] : []

  async function registerLinks(): Promise<void> {
    if (process.platform === 'linux') return writeLauncher([path, ...args], icon, process.env)
    // macOS would be told of Electron itself, which lists no scheme.
    if (process.platform === 'darwin' && process.defaultApp) return
    // After `--`, nothing in a link can pass for a switch.
    app.setAsDefaultProtocolClient(scheme, path, [...args, '--'])
  }

  async function registerLogin(): Promise<void> {
    const openAtLogin = data.settings.value.launchAtLogin
    if (process.platform === 'linux') await writeAutostart([path, ...args], openAtLogin, process.env)
    else app.setLoginItemSettings({ openAtLogin, path, args: [...args, hiddenFlag] })
  }

  const report = (error: unknown) => window.channel.report({ key: 'desktop.notRegistered', detail: messageOf(error) })
  preferences.onChange((previous) => {
    if (previous.launchAtLogin !== data.settings.value.launchAtLogin) registerLogin().catch(report)
  })
  setTimeout(() => {
    registerLinks().catch(report)
    // The app may have moved since the setting was made.
    if (data.settings.value.launchAtLogin) registerLogin().catch(report)
  }, delayMs)
}
