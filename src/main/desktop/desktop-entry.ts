/** Linux learns of an app, its link scheme and its launch at login from freedesktop.org desktop entries. */
import { execFile } from 'node:child_process'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { scheme } from '../../shared/links'
import type { Environment } from '../host/environment'
import { homeOf } from '../paths'
import { hiddenFlag } from './launch-arguments'

const entryName = 'rejoin.desktop'
const linkType = `x-scheme-handler/${scheme}`

export async function writeLauncher(command: string[], icon: string, env: Environment): Promise<void> {
  const share = env.XDG_DATA_HOME || join(homeOf(env), '.local', 'share')
  // Copied, because an AppImage's files are gone once it quits.
  await writeIfChanged(join(share, 'icons', 'rejoin.png'), await readFile(icon))
  const fields = [`MimeType=${linkType};`, 'Categories=Development;', 'StartupWMClass=rejoin']
  if (!(await writeIfChanged(join(share, 'applications', entryName), entry(command, '%u', fields)))) return
  // Electron would do this while blocking the main thread. Without xdg-utils the entry is all that can be done.
  execFile('xdg-mime', ['default', entryName, linkType], { env, timeout: 10_000 }, () => {})
}

export async function writeAutostart(command: string[], enabled: boolean, env: Environment): Promise<void> {
  const path = join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'autostart', entryName)
  if (enabled) await writeIfChanged(path, entry(command, hiddenFlag, []))
  else await rm(path, { force: true })
}

function entry(command: string[], last: string, fields: string[]): Buffer {
  // An argument is quoted for the launcher, and the whole value is then escaped once more as a string.
  const quoted = command.map((word) =>
    /^[\w/.=-]+$/.test(word) ? word : `"${word.replaceAll(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`,
  )
  const escape = (value: string) => value.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')
  // With `TryExec` the entry disappears when the program is removed.
  const launch = [`Exec=${escape(quoted.join(' '))} ${last}`, `TryExec=${escape(command[0] ?? '')}`]
  const lines = ['[Desktop Entry]', 'Type=Application', 'Name=Rejoin', 'Icon=rejoin', ...launch, ...fields]
  return Buffer.from(`${lines.join('\n')}\n`)
}

async function writeIfChanged(path: string, content: Buffer): Promise<boolean> {
  if ((await readFile(path).catch(() => undefined))?.equals(content)) return false
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, content)
  return true
}
