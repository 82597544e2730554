/**
 * Runs in the app's main process, before the app. Playwright cannot reach native dialogs, menus, notifications or
 * the tray, so this records what they would show in `globalThis.native`, and answers for the user.
 */
const { dialog, Menu, Notification, shell, Tray } = require('electron')

// The app should see the arguments that a user would give it.
const ownFlag = process.argv.indexOf('-r')
if (ownFlag > 0) process.argv.splice(ownFlag, 2)

const native = {
  /** Each is used once. Without one, the dialog or menu is cancelled. */
  answers: {},
  shown: { messages: [], menus: [], links: [], revealed: [], notifications: [], tray: [] },
  notifications: [],
  trayMenu: undefined,
}
globalThis.native = native

function answer(name) {
  const given = native.answers[name]
  delete native.answers[name]
  return given
}

const labelsOf = (menu) => menu.items.filter((item) => item.visible && item.label).map((item) => item.label)

dialog.showOpenDialog = async () => {
  const folder = answer('folder')
  return { canceled: !folder, filePaths: folder ? [folder] : [] }
}
dialog.showSaveDialog = async () => {
  const file = answer('file')
  return { canceled: !file, filePath: file ?? '' }
}
dialog.showMessageBox = async (...args) => {
  const { message, buttons = [], cancelId = 0 } = args.at(-1)
  native.shown.messages.push(message)
  const index = buttons.indexOf(answer('button'))
  return { response: index < 0 ? cancelId : index }
}
Menu.prototype.popup = function ({ callback } = {}) {
  native.shown.menus.push(labelsOf(this))
  const label = answer('menu')
  callback?.()
  this.items.find((item) => item.label === label && item.enabled)?.click()
}
shell.openExternal = async (url) => void native.shown.links.push(url)
shell.showItemInFolder = (path) => void native.shown.revealed.push(path)
Notification.isSupported = () => true
Notification.prototype.show = function () {
  native.notifications.push(this)
  native.shown.notifications.push({ title: this.title, body: this.body })
}

const { setContextMenu } = Tray.prototype
Tray.prototype.setContextMenu = function (menu) {
  native.trayMenu = menu
  native.shown.tray = labelsOf(menu)
  setContextMenu.call(this, menu)
}
