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
  // Windows shows notifications only under the id of the installer's shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.rejoin.desktop')
  // A run on a data folder of its own, such as the demo, is not the user's Rejoin.
  if (app.commandLine.hasSwitch('user-data-dir')) return
  // macOS knows apps by their bundle, which outside a package is Electron's own.
  if (process.platform === 'darwin' && process.defaultApp) return
  const path = process.env.APPIMAGE ?? process.execPath
  const args = [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(process.defaultApp ? [app.getAppPath()] : []),
  ]

  async function registerLinks(): Promise<void> {
    if (process.platform === 'linux') return writeLauncher([path, ...args], icon, process.env)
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
