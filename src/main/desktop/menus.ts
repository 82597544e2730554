/** The menu bar, and the context menu of text. The page asks for all other context menus itself. */
import { app, clipboard, type ContextMenuParams, Menu, type MenuItemConstructorOptions } from 'electron'
import { webUrl } from '../../shared/links'
import type { Translate } from '../../shared/locales'
import type { Desktop } from './desktop'
import { menuBar, roleItem, separator } from './menu-bar'

export function showMenus({ preferences, window }: Desktop): void {
  const build = () => {
    const template = menuBar(process.platform, preferences.t, {
      run: (command) => window.run(command),
      zoom: (step) => window.zoom(step),
    })
    Menu.setApplicationMenu(Menu.buildFromTemplate(template))
  }
  build()
  preferences.onChange(build)
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })

  void window.created.then((browserWindow) => {
    browserWindow.webContents.on('context-menu', (_, target) => {
      const items = textMenu(target, preferences.t)
      if (items.length > 0) Menu.buildFromTemplate(items).popup({ window: browserWindow })
    })
  })
}

function textMenu(target: ContextMenuParams, t: Translate): MenuItemConstructorOptions[] {
  const { isEditable, editFlags, selectionText, linkURL } = target
  if (isEditable) {
    return [
      { ...roleItem('cut', t), enabled: editFlags.canCut },
      { ...roleItem('copy', t), enabled: editFlags.canCopy },
      { ...roleItem('paste', t), enabled: editFlags.canPaste },
      separator,
      roleItem('selectAll', t),
    ]
  }
  const copyAddress = { label: t('desktop.menu.copyAddress'), click: () => void clipboard.writeText(linkURL) }
  return [...(selectionText ? [roleItem('copy', t)] : []), ...(webUrl(linkURL) ? [copyAddress] : [])]
}
