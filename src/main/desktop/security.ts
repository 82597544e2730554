/** The window shows untrusted text, so it can go nowhere, open nothing and reach no network. */
import { app } from 'electron'

export function secureApp(): void {
  // Covers Chromium's own requests too, such as for dictionaries and proxy scripts. Agents have their own network.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  // A store for advertisers, whose database Chromium would open after two minutes and keep open.
  app.commandLine.appendSwitch('disable-features', 'SharedStorageAPI')

  app.on('session-created', (session) => {
    session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
    session.setPermissionCheckHandler(() => false)
    session.on('will-download', (event) => event.preventDefault())
    // Only macOS checks spelling without downloading a dictionary.
    if (process.platform !== 'darwin') session.setSpellCheckerLanguages([])
  })

  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-frame-navigate', (event) => {
      const reloading = event.isMainFrame && event.url === contents.getURL()
      if (!reloading) event.preventDefault()
    })
  })
}
