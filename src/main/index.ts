import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { app } from 'electron'
import { asksForSubcommand } from '../../bin/subcommands.js'
import { keepCompiledIn } from './compile-cache'
// oxlint-disable-next-line no-restricted-imports -- the thread starts while the rest of the host loads
import { spawnLibraryThread } from './host/library/spawn'
import { dataFolder } from './storage/data-folder'

// A packaged app is itself the `rejoin` command.
const args = process.argv.slice(1).filter((word) => word !== '--no-sandbox')
if (app.isPackaged && asksForSubcommand(args)) {
  const options = { stdio: 'inherit', env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } } as const
  process.exit(spawnSync(process.execPath, [join(import.meta.dirname, 'cli.js'), ...args], options).status ?? 1)
}

if (!app.commandLine.hasSwitch('user-data-dir')) app.setPath('userData', dataFolder())

// A second launch hands its arguments to the first.
if (app.requestSingleInstanceLock()) {
  keepCompiledIn(app.getPath('userData'))
  const libraryThread = spawnLibraryThread()
  const online = once(libraryThread, 'online').catch(() => {})
  // Electron is not ready until this module has run to its end.
  const { startDesktop } = await import('./desktop/start')
  startDesktop(libraryThread)
  // A thread reads the environment as it starts, and Chromium adds to it next. Before glibc 2.41, both at once can crash.
  await online
} else app.exit()
