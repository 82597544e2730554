/** Every program is spawned by its full path, so that no file in the current folder can stand in for it. */
import { access, constants, stat } from 'node:fs/promises'
import { delimiter, extname, isAbsolute, join, resolve, win32 } from 'node:path'
import type { Environment } from './host/environment'
import { expandHome, homeOf } from './paths'

const windowsPrograms = { taskkill: 'taskkill.exe', powershell: 'WindowsPowerShell/v1.0/powershell.exe' }

export function windowsProgram(name: keyof typeof windowsPrograms): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', windowsPrograms[name])
}

/** Fails as spawning would when the command is not on PATH. */
export async function requireCommand(command: string, env: Environment): Promise<string> {
  const path = await resolveCommand(command, env)
  if (!path) throw new Error(`${command} was not found`)
  return path
}

/**
 * The full path to spawn a command by, or undefined if it is not on PATH. Given a bare name, Windows would look in the
 * current folder first. A relative path is taken from the home folder.
 */
export async function resolveCommand(
  command: string,
  env: Environment,
  platform = process.platform,
): Promise<string | undefined> {
  const home = homeOf(env)
  const isPath = (platform === 'win32' ? /[\\/:]/ : /\//).test(command)
  return isPath ? resolve(home, expandHome(command, home)) : findOnPath(command, env, platform)
}

/** Relative entries are skipped: they would run a program out of the session's folder. */
async function findOnPath(program: string, env: Environment, platform: NodeJS.Platform): Promise<string | undefined> {
  const isWindows = platform === 'win32'
  // Windows spells its variables in any case, and may quote an entry.
  const variable = (name: string) =>
    isWindows ? Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1] : env[name]
  const folders = (variable('PATH') ?? '')
    .split(delimiter)
    .map((folder) => (isWindows ? folder.replaceAll('"', '') : folder))
  const endings = (variable('PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean)
  const suffixes = isWindows && !endings.includes(extname(program).toLowerCase()) ? endings : ['']
  for (const folder of folders.filter(isAbsolute)) {
    for (const suffix of suffixes) {
      const path = join(folder, program + suffix)
      if (await isProgram(path, isWindows).catch(() => false)) return path
    }
  }
  return undefined
}

async function isProgram(path: string, isWindows: boolean): Promise<boolean> {
  await access(path, constants.X_OK)
  return stat(path).then(
    (stats) => stats.isFile(),
    // A Store app such as Windows Terminal is on PATH as an alias, which can be started but not followed.
    (error: NodeJS.ErrnoException) => isWindows && error.code === 'EACCES',
  )
}
