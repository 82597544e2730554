/** Joins the parts of the app. Only what the first screen needs runs before it is painted. */
import { homedir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { app, Menu } from 'electron'
import type { Boot } from '../../shared/ipc/desktop'
import { toProblem } from '../../shared/problem'
import { builtInAgents } from '../host/agents'
import { installedAdapter } from '../host/install/installed'
import { Installer } from '../host/install/installer'
import { startServices } from '../host/index'
import { UserData } from '../storage/user-data'
import { Attention } from './attention'
import type { Desktop } from './desktop'
import { serveCalls } from './ipc-server'
import { hiddenFlag } from './launch-arguments'
import { loginEnvironment } from './login-shell'
import { showMenus } from './menus'
import { handleLinks } from './open-link'
import { AppPreferences } from './preferences'
import { guardQuit } from './quit'
import { register } from './registration'
import { secureApp } from './security'
import { systemHandlers } from './system'
import { showTray } from './tray'
import { MainWindow } from './window'
import { WindowChannel } from './window-channel'

export function startDesktop(): void {
  const folder = app.getPath('userData')
  const channel = new WindowChannel()
  const data = new UserData(folder, channel.report)
  const preferences = new AppPreferences(data.settings)
  const window = new MainWindow(data.window, channel, preferences)
  // Copied now, before Chromium adds variables of its own that the agents should not see.
  const inherited = { ...process.env }
  const quitting = new AbortController()
  const environment = window.created.then(() => loginEnvironment(inherited, channel.report, quitting.signal))
  const services = startServices({
    emit: channel.emit,
    ready: app.whenReady(),
    settings: () => data.settings.value,
    environment: () => environment,
    installedAdapter: (agent) => installedAdapter(folder, agent),
    modes: data.modes,
    trusted: data.trusted,
    movedFolders: () => data.folders.value.moved,
  })
  const packageOf = (id: string) => builtInAgents.find((agent) => agent.id === id)?.package
  const installer = new Installer({ folder, emit: channel.emit, environment, packageOf })
  const desktop: Desktop = { data, preferences, window, services, installer, environment }
  const attention = new Attention(desktop)

  // Electron's own answer is a modal box that stops every running turn.
  const reportUncaught = (error: unknown) => {
    console.error('Uncaught:', error)
    channel.report(toProblem(error))
  }
  process.on('uncaughtException', reportUncaught).on('unhandledRejection', reportUncaught)
  secureApp()
  handleLinks(desktop)
  guardQuit(desktop, quitting)
  preferences.onChange((previous) => {
    channel.emit('app.preferences', preferences.current())
    if (isDeepStrictEqual(previous.customAgents, data.settings.value.customAgents)) return
    Promise.try(services.handlers['sessions.refresh'], undefined).catch((error) => channel.report(toProblem(error)))
  })
  window.events.on('focus', () => void preferences.reload())

  serveCalls((frame) => channel.isOwn(frame), {
    ...services.handlers,
    ...installer.handlers,
    ...systemHandlers(desktop),
    'app.boot': () => ({
      ...preferences.current(),
      platform: process.platform as Boot['platform'],
      home: homedir(),
      marks: data.marks.value.sessions,
      selected: window.selected,
      problems: channel.boot(),
    }),
    'app.select': (ref) => window.select(ref ?? undefined),
    'settings.save': (settings) => preferences.save(settings),
    'marks.set': ({ marks, ...ref }) => attention.mark(ref, marks),
    'drafts.get': (key) => data.draft(key).value.draft,
    'drafts.set': ({ key, draft }) => (draft ? data.draft(key).set({ key, draft }) : data.draft(key).delete()),
    'drafts.keys': () => data.draftKeys(),
    'drafts.isStray': async ({ agent, sessionId }) => !(await services.sessions.find(sessionId, agent)),
    'folders.move': ({ from, to }) => {
      const saved = data.folders.set({ moved: { ...data.folders.value.moved, [from]: to } })
      services.sessions.foldersMoved()
      return saved
    },
  })

  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null)
  void app.whenReady().then(async () => {
    preferences.applyTheme()
    const hidden = process.argv.includes(hiddenFlag) || app.getLoginItemSettings().wasOpenedAtLogin
    const loaded = window.open({ hidden })
    showMenus(desktop)
    await loaded
    showTray(desktop, attention)
    register(desktop)
  })
}
