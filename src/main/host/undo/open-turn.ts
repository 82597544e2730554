/** A turn whose changes are still being gathered, and how it becomes an entry. */
import { stat } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { z } from 'zod'
import { sessionRef } from '../../../shared/ipc/session-ref'
import { type LeftOut, type LeftOutReason, leftOutReasons } from '../../../shared/ipc/undo'
import { isWithin } from '../../paths'
import { diffTrees } from '../git/diff'
import type { TurnWork } from '../live/turn-work'
import type { Entry } from './archive'
import { bounds } from './bounds'
import { blobsOf, type Change, change, parentsOf } from './changes'
import { mapFew, statOf } from './disk'
import { withDoubts } from './doubts'
import { sizesOf } from './object-store'
import type { LeftOutPaths } from './scan'
import { writeTrees } from './span'
import type { WorkingCopy } from './working-copy'

export const openTurn = z.object({
  ref: sessionRef,
  id: z.uuid(),
  at: z.number(),
  prompts: z.array(z.string()),
  checksum: z.number().optional(),
  changes: z.array(change),
  /** When it began. */
  leftOut: z.array(z.tuple([z.string(), z.enum(leftOutReasons)])),
})

export type OpenTurn = z.infer<typeof openTurn>

/**
 * The changes that can be taken back. A file that was left out at the start only seems to be new, and one that is left
 * out now only seems to be gone.
 */
export function covered(turn: OpenTurn, now: LeftOutPaths): Change[] {
  const then = new Map(turn.leftOut)
  return turn.changes.filter(({ path, before }) => !now.has(path) && (before || !reasonFor(path, then)))
}

/** `work` has whole paths. */
export async function entryOf(turn: OpenTurn, copy: WorkingCopy, now: LeftOutPaths, work: TurnWork): Promise<Entry> {
  const { id, at, prompts, checksum } = turn
  const { root, format, git } = copy.place
  const place = copy.store.place(copy.objects)
  const wanted = await withDoubts(covered(turn, now), root, at, work)
  const { changes, dropped } = withinBounds(wanted, await sizesOf(place, blobsOf(wanted)))
  const [diff, passedOver, movedHead] = await Promise.all([
    changes.length > 0
      ? writeTrees(copy.store, changes)
          .then(({ before, after }) => diffTrees(place, before, after))
          .catch(() => undefined)
      : [],
    passedOverIn(turn, root, now, work.edited),
    git &&
      stat(join(git.gitDir, 'logs', 'HEAD')).then(
        ({ mtimeMs }) => mtimeMs > at,
        () => false,
      ),
  ])
  const sum = (side: 'added' | 'removed') => diff?.reduce((total, file) => total + file.change[side], 0) ?? 0
  const leftOut = [...dropped, ...passedOver].sort((a, b) => Number(b.changed) - Number(a.changed))
  return {
    formatVersion: 1,
    id,
    kind: 'turn',
    at,
    until: Date.now(),
    root,
    format,
    prompts,
    checksum,
    changes,
    counts: { files: diff?.length ?? changes.length, added: sum('added'), removed: sum('removed') },
    leftOut: leftOut.slice(0, bounds.leftOut),
    moreLeftOut: Math.max(0, leftOut.length - bounds.leftOut),
    movedHead,
    leftRunning: work.leftRunning,
  }
}

function reasonFor(path: string, leftOut: LeftOutPaths): LeftOutReason | undefined {
  return [path, ...parentsOf(path).map((parent) => `${parent}/`)].map((one) => leftOut.get(one)).find(Boolean)
}

/** The smallest files are kept. */
function withinBounds(wanted: Change[], sizes: Map<string, number>): { changes: Change[]; dropped: LeftOut[] } {
  const sizeOf = (one: Change) => blobsOf([one]).reduce((sum, id) => sum + (sizes.get(id) ?? Infinity), 0)
  const dropped = new Map<string, LeftOut>()
  let total = 0
  for (const { path, size } of wanted
    .map((one) => ({ path: one.path, size: sizeOf(one) }))
    .sort((a, b) => a.size - b.size)) {
    if ((total += size) > bounds.turnBytes)
      dropped.set(path, { path, reason: size === Infinity ? 'lost' : 'large', changed: true })
  }
  return { changes: wanted.filter(({ path }) => !dropped.has(path)), dropped: [...dropped.values()] }
}

/** A folder's time tells only of its own entries, so the agent's calls are asked too. */
async function passedOverIn(turn: OpenTurn, root: string, now: LeftOutPaths, edited: string[]): Promise<LeftOut[]> {
  const all = new Map([...turn.leftOut, ...now])
  const listed = await mapFew([...all], async ([path, reason]): Promise<LeftOut> => {
    const stats = await statOf(root, path).catch(() => undefined)
    // Builds and tests write to ignored folders all the time.
    const isRoutine = reason === 'ignored' && path.endsWith('/')
    return { path, reason, changed: !stats || (!isRoutine && stats.ctimeMs > turn.at) }
  })
  const named = edited.flatMap((file): LeftOut[] => {
    if (!isWithin(file, root)) return [{ path: file, reason: 'outside', changed: true }]
    const path = relative(root, file).replaceAll(sep, '/')
    const reason = all.has(path) || turn.changes.some((one) => one.path === path) ? undefined : reasonFor(path, all)
    return reason ? [{ path, reason, changed: true }] : []
  })
  return [...named, ...listed]
}
