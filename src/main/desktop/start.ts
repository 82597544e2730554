/** Joins the parts of the app. Only what the first screen needs runs before it is painted. */
import { homedir } from 'node:os'
import type { Worker } from 'node:worker_threads'
import { app, Menu } from 'electron'
import type { Boot } from '../../shared/ipc/desktop'
import { toProblem } from '../../shared/problem'
import { sessionKey, thisMachine } from '../../shared/session'
import { startHost } from '../host'
import { loginEnvironment } from '../login-shell'
import { UserData } from '../storage/user-data'
import type { Desktop } from './desktop'
import { draftHandlers } from './drafts'
import { serveCalls } from './ipc-server'
import { hiddenFlag } from './launch-arguments'
import { Machines } from './machines'
import { MarkKeeper } from './marks'
import { showMenus } from './menus'
import { showNotifications } from './notifications'
import { handleLinks } from './open-link'
import { OtherMachines } from './other-machines'
import { AppPreferences } from './preferences'
import { guardQuit } from './quit'
import { register } from './registration'
import { secureApp } from './security'
import { systemHandlers } from './system'
import { showTray } from './tray'
import { Unread } from './unread'
import { MainWindow } from './window'
import { WindowChannel } from './window-channel'

export function startDesktop(libraryThread: Worker): void {
  const folder = app.getPath('userData')
  const channel = new WindowChannel()
  const data = new UserData(folder, channel.report)
  const preferences = new AppPreferences(data.settings)
  const window = new MainWindow(data.window, channel, preferences)
  // Copied now, before Chromium adds variables of its own that the agents should not see.
  const inherited = { ...process.env }
  const quitting = new AbortController()
  // Agents start only with this. One that is started while the page is can leave the window blank.
  const pageLoaded = Promise.withResolvers<void>()
  const login = window.created
    .then(() => loginEnvironment(inherited, channel.report, quitting.signal))
    .finally(() => pageLoaded.promise)
  const machines = new Machines()
  machines.add(thisMachine, startHost({ folder, settings: data.settings.value, environment: login, libraryThread }))
  machines.events.on('event', ({ name, payload }) => {
    if (name === 'host.problem') channel.report(payload)
    else channel.emit(name, payload)
  })
  const marks = new MarkKeeper(data.marks)
  marks.events.on('changed', (all) => channel.emit('app.marks', all))
  const desktop: Desktop = {
    data,
    marks,
    preferences,
    window,
    machines,
    environment: login.then(({ variables }) => variables),
  }
  const unread = new Unread(desktop)
  quitting.signal.addEventListener('abort', () => unread.remember())
  showNotifications(desktop)
  const drawn = Promise.withResolvers<void>()
  const others = new OtherMachines(desktop, drawn.promise, quitting.signal)

  // Electron's own answer is a modal box that stops every running turn.
  const reportUncaught = (error: unknown) => {
    console.error('Uncaught:', error)
    channel.report(toProblem(error))
  }
  process.on('uncaughtException', reportUncaught).on('unhandledRejection', reportUncaught)
  secureApp()
  handleLinks(desktop)
  guardQuit(desktop, quitting)
  preferences.onChange(() => {
    channel.emit('app.preferences', preferences.current())
    machines.call('host.configure', data.settings.value).catch((error: unknown) => channel.report(toProblem(error)))
  })
  window.events.on('focus', () => {
    void preferences.reload().then((path) => path && channel.emit('app.mended', { path }))
  })

  serveCalls((frame) => channel.isOwn(frame), machines, {
    ...systemHandlers(desktop, others),
    ...others.handlers,
    ...draftHandlers(data),
    'app.boot': () => ({
      ...preferences.current(),
      platform: process.platform as Boot['platform'],
      home: homedir(),
      marks: marks.all,
      selected: window.selected,
      problems: channel.boot(),
    }),
    'app.drawn': () => drawn.resolve(),
    'app.select': (ref) => window.select(ref ?? undefined),
    'settings.save': (settings) => preferences.save(settings),
    'marks.set'({ sessions, marks: change }) {
      const keys = sessions.map(sessionKey)
      if (change.unread === false) unread.noteRead(keys)
      return marks.markSessions(keys, change)
    },
    'marks.setFolder': ({ folder: path, marks: change }) => marks.markFolder(path, change),
  })

  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null)
  void app.whenReady().then(async () => {
    preferences.applyTheme()
    const hidden = process.argv.includes(hiddenFlag) || app.getLoginItemSettings().wasOpenedAtLogin
    const loaded = window.open({ hidden })
    showMenus(desktop)
    await loaded.finally(pageLoaded.resolve)
    showTray(desktop)
    register(desktop)
  })
}
