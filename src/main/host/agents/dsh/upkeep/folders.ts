/**
 * Folders as headers name them. A store can come from another system, so a path is read by its own look: a Windows
 * path takes either separator and ignores case, and in any other a backslash is part of a name.
 */
import { posix, win32 } from 'node:path'
import type { Move } from '../../../../../shared/doctor'

export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path)
}

export function rulesOf(path: string): typeof posix {
  return isWindowsPath(path) ? win32 : posix
}

/** The names that lead from `folder` down to `path`. Undefined for a path that is not within it. */
export function namesWithin(folder: string, path: string): string[] | undefined {
  const rules = rulesOf(folder)
  if (rules !== rulesOf(path) || !rules.isAbsolute(path)) return undefined
  const rest = rules.relative(folder, path)
  const names = rest.split(rules.sep).filter(Boolean)
  return names[0] === '..' || rules.isAbsolute(rest) ? undefined : names
}

/** Where a folder is after the move. Undefined when the move leaves it as it is. */
export function movedFolder({ from, to }: Move, path: string): string | undefined {
  const names = namesWithin(from, path)
  // After a move into a subfolder, what is in that subfolder has arrived.
  const arrived = namesWithin(from, to)?.length && namesWithin(to, path)
  const moved = names && !arrived ? rulesOf(to).join(to, ...names) : path
  return moved === path ? undefined : moved
}
