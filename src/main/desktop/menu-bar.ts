/** The menu bar as data. The page handles its own shortcuts, so the menus only show them. */
import type { MenuItemConstructorOptions as Item } from 'electron'
import { type CommandId, shortcuts } from '../../shared/commands'
import type { Translate } from '../../shared/locales'
import type { desktop } from '../../shared/locales/en/desktop'

type Role = NonNullable<Item['role']> & keyof typeof desktop.menu

interface Actions {
  run: (command: CommandId) => void
  zoom: (step: -1 | 0 | 1) => void
}

export const separator: Item = { type: 'separator' }

/** Electron's own labels for roles are in English only. */
export function roleItem(role: Role, t: Translate): Item {
  return { role, label: t(`desktop.menu.${role}`) }
}

export function menuBar(platform: NodeJS.Platform, t: Translate, { run, zoom }: Actions): Item[] {
  const roles = (...names: Role[]) => names.map((name) => roleItem(name, t))
  // macOS always registers an accelerator, but gives the menu only the keys that the page did not take.
  const commands = (...ids: CommandId[]) =>
    ids.map((id): Item => ({
      id,
      label: t(`command.${id}`),
      accelerator: shortcuts[id],
      registerAccelerator: false,
      click: () => run(id),
    }))
  const menu = (name: keyof typeof desktop.menu, ...groups: Item[][]): Item => ({
    label: t(`desktop.menu.${name}`),
    submenu: groups
      .filter((group) => group.length > 0)
      .flatMap((group, index) => (index ? [separator, ...group] : group)),
  })
  const onMac = (items: Item[]) => (platform === 'darwin' ? items : [])
  const elsewhere = (items: Item[]) => (platform === 'darwin' ? [] : items)
  const zooming: Item[] = [
    { id: 'zoomIn', label: t('desktop.menu.zoomIn'), accelerator: 'CmdOrCtrl+=', click: () => zoom(1) },
    { label: t('desktop.menu.zoomIn'), accelerator: 'CmdOrCtrl+Plus', visible: false, click: () => zoom(1) },
    { id: 'zoomOut', label: t('desktop.menu.zoomOut'), accelerator: 'CmdOrCtrl+-', click: () => zoom(-1) },
    { id: 'resetZoom', label: t('desktop.menu.resetZoom'), accelerator: 'CmdOrCtrl+0', click: () => zoom(0) },
  ]

  return [
    ...onMac([
      menu(
        'app',
        roles('about'),
        commands('settings'),
        roles('services'),
        roles('hide', 'hideOthers', 'unhide'),
        roles('quit'),
      ),
    ]),
    menu('file', commands('newSession', 'export'), elsewhere(commands('settings')), [
      ...roles('close'),
      ...elsewhere([{ ...roleItem('quit', t), accelerator: 'CmdOrCtrl+Q' }]),
    ]),
    menu('edit', roles('undo', 'redo'), roles('cut', 'copy', 'paste', 'selectAll'), commands('find', 'search')),
    menu(
      'view',
      commands('palette', 'toggleRail', 'refresh'),
      commands('showTranscript', 'showChanges', 'showContext', 'outline'),
      commands('usage'),
      zooming,
      roles('togglefullscreen', 'reload'),
    ),
    menu('go', commands('filterSessions', 'nextSession', 'previousSession', 'nextWaiting'), commands('focusComposer')),
    menu(
      'session',
      commands('stop', 'disconnect'),
      commands('goToTerminal', 'takeOver'),
      commands('rename', 'fork', 'continueIn', 'togglePinned', 'toggleHidden'),
      commands('undoTurn', 'commit', 'mergeWorktree'),
      commands('openEditor', 'openTerminal'),
      commands('copyLink', 'copyResumeCommand'),
    ),
    ...onMac([{ ...menu('window', roles('minimize', 'zoom'), roles('front')), role: 'window' }]),
    { ...menu('help', commands('doctor', 'trafficLog'), elsewhere(roles('about'))), role: 'help' },
  ]
}
