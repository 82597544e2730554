/** Another machine's paths and commands, for programs on this one. None of them is ever taken for a local one. */
import { posix, win32 } from 'node:path'
import { Failure } from '../../shared/problem'
import type { Machine } from '../../shared/settings'
import { shellCommand } from '../host'
import { transportWords } from '../remote/transport'

const control = /[\p{Cc}\p{Cf}]/u

export function farPath(path: string, cwd: string, home: string): string {
  return posix.resolve(
    '/',
    cwd,
    path.replace(/^~(?=$|\/)/, () => home),
  )
}

/** Undefined for an editor that cannot open it there. Without a line, it is a folder. */
export function farEditorWords(
  editor: string,
  { name, command }: Machine,
  path: string,
  line?: number,
): string[] | undefined {
  const kind = win32.parse(editor).name.toLowerCase()
  const escaped = path.split('/').map(encodeURIComponent).join('/')
  if (command || control.test(path)) return undefined
  if (/^(zed|zeditor)$/.test(kind)) return [`ssh://${name}${escaped}`]
  if (!/^(code|code-insiders|codium|cursor|windsurf)$/.test(kind)) return undefined
  const uri = `vscode-remote://ssh-remote+${name}${escaped}`
  return line === undefined ? ['--folder-uri', uri] : ['--remote', `ssh-remote+${name}`, '--goto', `${path}:${line}`]
}

/** Runs a command line there with a terminal, in the user's login shell, whose PATH has the agents. */
export function farCommandWords(machine: Machine, command: string): string[] {
  // Pasted into a terminal, these could end the quoting.
  if (control.test(command)) throw new Failure({ key: 'machines.malformed' })
  const there = `exec "$SHELL" -ilc ${shellCommand([command], undefined, 'linux')}`
  return [...transportWords(machine, ['-t']), ...(machine.command ? ['sh', '-c', command] : [there])]
}

export function farShellCommand(cwd: string): string {
  return `${shellCommand(['cd', posix.resolve('/', cwd)], undefined, 'linux')} && exec "$SHELL"`
}
