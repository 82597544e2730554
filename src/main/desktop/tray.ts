/** The tray icon and its menu, which follow the sessions whether or not the window is open. */
import { app, Menu, Tray } from 'electron'
import colour from '../../../resources/icons/tray.png?asset'
import colourWaiting from '../../../resources/icons/tray-waiting.png?asset'
import template from '../../../resources/icons/trayTemplate.png?asset'
import templateWaiting from '../../../resources/icons/tray-waitingTemplate.png?asset'
import type { Desktop } from './desktop'
import { traySessions } from './tray-sessions'

const refreshMs = 250
// macOS tints an image whose name ends in "Template" to suit the menu bar.
const [calmIcon, waitingIcon] = process.platform === 'darwin' ? [template, templateWaiting] : [colour, colourWaiting]

export function showTray({ marks, preferences, window, machines }: Desktop): void {
  const { t } = preferences
  const tray = new Tray(calmIcon)
  let shown: string | undefined
  let timer: NodeJS.Timeout | undefined

  function refresh(): void {
    timer = undefined
    const sessions = traySessions({
      sessions: [...machines.sessions.values()],
      presences: machines.presences,
      marks: marks.all,
      agentName: (id) => preferences.agentName(id),
      t,
    })
    // Replacing the menu closes it under the user's pointer, so it is only done for a change.
    const next = JSON.stringify([preferences.language, sessions])
    if (next === shown || tray.isDestroyed()) return
    shown = next
    const count = sessions.filter(({ needsUser }) => needsUser).length
    tray.setImage(count > 0 ? waitingIcon : calmIcon)
    tray.setToolTip(count > 0 ? t('desktop.tray.tooltip', { count }) : app.name)
    app.setBadgeCount(count)
    window.setOverlay(count > 0 ? colourWaiting : undefined, t('desktop.tray.tooltip', { count }))
    tray.setContextMenu(
      Menu.buildFromTemplate([
        ...sessions.map(({ ref, label }) => ({ label, click: () => window.showSession(ref) })),
        { label: t('desktop.tray.empty'), enabled: false, visible: sessions.length === 0 },
        { type: 'separator' },
        { label: t('desktop.tray.open'), click: () => void window.reveal() },
        { label: t('command.newSession'), click: () => window.run('newSession') },
        { label: t('desktop.tray.search'), click: () => window.run('search') },
        { type: 'separator' },
        { label: t('desktop.menu.quit'), click: () => app.quit() },
      ]),
    )
  }

  const refreshSoon = () => void (timer ??= setTimeout(refresh, refreshMs))
  machines.events.on('event', ({ name }) => (name === 'sessions.patch' || name === 'presence.changed') && refreshSoon())
  preferences.onChange(refreshSoon)
  marks.events.on('changed', refreshSoon)
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => void window.reveal())
  refreshSoon()
}
