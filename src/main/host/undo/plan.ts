/** Works out from the entries alone what undoing means, and then from the files what it would change. */
import type { PlannedFile, RestorePlan, Undoable } from '../../../shared/ipc/undo'
import type { Entry } from './archive'
import { bounds } from './bounds'
import { type Change, isSame, joinChanges, nameOf, type Version } from './changes'
import { mapFew, readCurrent, type Unread, versionOf } from './disk'
import { type ObjectFormat, objectId } from './object-store'

/** The entries that can be joined with this one. A session's folder can move, or become a repository. */
export function alike<T extends Pick<Entry, 'root' | 'format' | 'problem'>>(entries: T[], { root, format }: T): T[] {
  return entries.filter((other) => other.root === root && other.format === format && !other.problem)
}

/** What the turns among the entries have changed, as far as later restores have left it. */
export function netChanges(entries: Pick<Entry, 'kind' | 'changes'>[]): Change[] {
  const touched = new Set<string>()
  const steps = entries.map(({ kind, changes }) => {
    if (kind === 'restore') return changes.filter(({ path }) => touched.has(path))
    for (const { path } of changes) touched.add(path)
    return changes
  })
  return joinChanges(steps)
}

export function undoables(entries: Entry[]): Undoable[] {
  /** Where the restores after the entry at hand have left each file. */
  const restored = new Map<string, Version | undefined>()
  return entries
    .toReversed()
    .map(({ root, changes, counts, leftOut, ...rest }) => {
      const keyOf = ({ path }: Change) => `${root}\0${path}`
      const isUndone = (change: Change) =>
        restored.has(keyOf(change)) && isSame(restored.get(keyOf(change)), change.before)
      const undone = changes.filter(isUndone).length
      const { id, kind, at, until, prompts, checksum, interrupted, isReversal, problem } = rest
      if (kind === 'restore')
        for (const change of changes) if (!restored.has(keyOf(change))) restored.set(keyOf(change), change.after)
      const { files = changes.length, added = 0, removed = 0 } = counts ?? {}
      const uncovered = leftOut.filter(({ changed }) => changed).length
      const state = undone === 0 ? undefined : undone === changes.length ? ('all' as const) : ('some' as const)
      const path = (changes.find(({ after }) => after) ?? changes[0])?.path
      const stored = { id, kind, at, until, prompts, checksum, interrupted, isReversal, problem }
      return { ...stored, files, path, added, removed, uncovered, undone: state }
    })
    .reverse()
}

export async function currentVersion(
  root: string,
  path: string,
  format: ObjectFormat,
): Promise<Version | Unread | undefined> {
  const { file } = await readCurrent(root, path)
  return typeof file === 'object' ? versionOf(file, (content) => objectId(format, content)) : file
}

/** `entries` are those that `changes` come from. */
export async function planOf({ root, format }: Entry, entries: Entry[], changes: Change[]): Promise<RestorePlan> {
  const leftOut = new Map(
    entries
      .flatMap((one) => one.leftOut)
      .sort((a, b) => Number(a.changed) - Number(b.changed))
      .map((one) => [one.path, one]),
  )
  const planned = await mapFew(changes, async ({ path, before, after, doubt }): Promise<PlannedFile[]> => {
    const now = await currentVersion(root, path, format)
    if (typeof now === 'string') leftOut.set(path, { path, reason: now, changed: true })
    if (typeof now === 'string' || isSame(now, before)) return []
    const action = !before ? 'delete' : now ? 'restore' : 'recreate'
    return [{ path, action, doubt: isSame(now, after) ? doubt : 'since', seen: nameOf(now) }]
  })
  const named = [...leftOut.values()].sort((a, b) => Number(b.changed) - Number(a.changed))
  return {
    root,
    files: planned.flat().sort((a, b) => Number(!a.doubt) - Number(!b.doubt) || (a.path < b.path ? -1 : 1)),
    leftOut: named.slice(0, bounds.leftOut),
    moreLeftOut: Math.max(0, named.length - bounds.leftOut) + Math.max(...entries.map((one) => one.moreLeftOut)),
    movedHead: entries.some((one) => one.movedHead),
    leftRunning: entries.some((one) => one.leftRunning),
  }
}
