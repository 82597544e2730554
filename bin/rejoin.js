#!/usr/bin/env node
/** The `rejoin` command. Subcommands need no display, and run on Node 24: the system's, or else Electron's own. */
import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'
import { electronPath, retryDownload, rootFlags } from './electron.js'
import { asksForSubcommand } from './subcommands.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const args = process.argv.slice(2)
const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
const isSubcommand = asksForSubcommand(args)

function fail(error) {
  console.error(`rejoin: ${error.message}`)
  process.exit(1)
}

function start() {
  if (isSubcommand) {
    const options = { stdio: 'inherit', env: { ...env, ELECTRON_RUN_AS_NODE: '1' } }
    return spawn(electronPath(), [`${root}out/main/cli.js`, ...args], options)
  }
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new Error('there is no display to open the app on. `rejoin --help` lists the commands that need none.')
  }
  return spawn(electronPath(), [...rootFlags, root, ...args], { stdio: 'inherit', env }).on('spawn', retryDownload)
}

function standFor(child) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('error', fail).on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}

try {
  if (isSubcommand && process.version.startsWith('v24.')) await import('../out/main/cli.js')
  else standFor(start())
} catch (error) {
  fail(error)
}
