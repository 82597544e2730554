/** Finds, by their times on disk, the changes of a turn that undoing should leave alone. */
import type { Stats } from 'node:fs'
import { join } from 'node:path'
import type { TurnWork } from '../live/turn-work'
import { bounds } from './bounds'
import type { Change } from './changes'
import { mapFew, statOf } from './disk'

/** The turn began `at` that time. `edited` are whole paths. */
export function withDoubts(changes: Change[], root: string, at: number, { edited, busy }: TurnWork): Promise<Change[]> {
  const known = new Set(changes.map(({ before }) => before?.id))
  const named = new Set(edited)
  const hasRemovals = changes.some(({ after }) => !after)
  const isOld = (time: number) => time < at - bounds.clockSlack

  /**
   * A file that is older than the turn, and that the first snapshot had under no name, was moved here from an ignored place
   * or from outside. A restore would not put it back there.
   */
  function wasMoved({ before, after }: Change, stats: Stats): boolean {
    // Not every disk knows when a file was made.
    if (known.has(after?.id) || !isOld(stats.birthtimeMs || stats.mtimeMs)) return false
    // One that the turn wrote to may have been here all along, under this name or one that has gone.
    return isOld(stats.mtimeMs) || (!before && !hasRemovals)
  }

  /** An agent writes only through its calls. Nothing tells when a file went, or came with its folder. */
  function isAnothers({ path }: Change, stats: Stats | undefined): boolean {
    if (!busy || named.has(join(root, path))) return false
    if (!stats || stats.ctimeMs < at) return busy.length === 0
    const { clockSlack } = bounds
    return busy.every(([from, until]) => stats.ctimeMs < from - clockSlack || stats.ctimeMs > until + clockSlack)
  }

  return mapFew(changes, async (one): Promise<Change> => {
    if (one.doubt) return one
    const stats = one.after && (await statOf(root, one.path).catch(() => undefined))
    if (stats && wasMoved(one, stats)) return { ...one, doubt: 'moved' }
    return isAnothers(one, stats) ? { ...one, doubt: 'unexplained' } : one
  })
}
