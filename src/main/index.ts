import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { app } from 'electron'
import { asksForSubcommand } from '../../bin/subcommands.js'
import { keepCompiledIn } from './compile-cache'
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
  // Electron is not ready until this module has run to its end.
  const { startDesktop } = await import('./desktop/start')
  startDesktop()
} else app.exit()
