import { inFolder } from '../../shared/inspector/paths'
import type { Comparison } from '../../shared/ipc/review'
import { unmasked } from '../../shared/printable'

export function absolutePath({ root }: Comparison, path: string): string {
  return inFolder(root, `./${path}`)
}

/** As the agent would name it: from the session's folder if it is in there. */
export function pathForAgent(comparison: Comparison, path: string): string {
  return path.startsWith(comparison.prefix) ? path.slice(comparison.prefix.length) : absolutePath(comparison, path)
}

/** On one line, with nothing hidden in it. */
export function shownPath(path: string): string {
  return unmasked(path.toWellFormed()).replaceAll('\n', '\\n').replaceAll('\t', '\\t')
}
