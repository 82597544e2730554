import { homedir } from 'node:os'
import { isAbsolute, relative, sep } from 'node:path'

/** The home folder of a program that runs with this environment. */
export function homeOf({ HOME, USERPROFILE }: Readonly<Record<string, string | undefined>>): string {
  return (process.platform === 'win32' ? USERPROFILE : HOME) || homedir()
}

/** Fills in a leading `~`, as a shell would. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home)
}

/** The names that lead from `folder` down to `path`. Undefined for a path outside it. */
export function namesBelow(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path)
  const names = way.split(sep).filter(Boolean)
  return path === '' || names[0] === '..' || isAbsolute(way) ? undefined : names
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return namesBelow(folder, path) !== undefined
}
