import type { FolderMove } from '../session'

/** A path that is relative to a folder, made absolute in that folder's own notation. Any other path is left alone. */
export function inFolder(cwd: string, path: string): string {
  if (!cwd || /^([\\/]|[a-z]:)/i.test(path)) return path
  const separator = cwd.startsWith('/') ? '/' : '\\'
  return [cwd.replace(/[\\/]$/, ''), ...path.split('/').filter((part) => part !== '.')].join(separator)
}

/** Whether a path is the folder or lies below it. */
export function isInFolder(path: string, folder: string): boolean {
  const stem = stemOf(folder)
  const start = path.slice(0, stem.length)
  const same = stem.startsWith('/') ? start === stem : onWindows(start) === onWindows(stem)
  return same && path !== '' && /^[\\/]?$/.test(path.charAt(stem.length))
}

/** Where a path from a session's log is now, after the moves of the session's folder. */
export function afterMoves(path: string, moves: readonly FolderMove[] = []): string {
  return moves.reduce((current, { from, to }) => {
    // Of a folder that went into its own subfolder, a path may already be the new one.
    if (!isInFolder(current, from) || (isInFolder(to, from) && isInFolder(current, to))) return current
    const below = current.slice(stemOf(from).length)
    return below ? stemOf(to) + (to.startsWith('/') && !from.startsWith('/') ? below.replaceAll('\\', '/') : below) : to
  }, path)
}

function stemOf(folder: string): string {
  return folder.replace(/[\\/]$/, '')
}

function onWindows(path: string): string {
  return path.toLowerCase().replaceAll('/', '\\')
}
