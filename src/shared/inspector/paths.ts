/** A path that is relative to a folder, made absolute in that folder's own notation. Any other path is left alone. */
export function inFolder(cwd: string, path: string): string {
  if (!cwd || /^([\\/]|[a-z]:)/i.test(path)) return path
  const separator = cwd.startsWith('/') ? '/' : '\\'
  return [cwd.replace(/[\\/]$/, ''), ...path.split('/').filter((part) => part !== '.')].join(separator)
}
