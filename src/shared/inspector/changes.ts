/** The files that a session edited. Only calls that completed count: a failed, refused or open one changed nothing yet. */
import { type RowId, rowId } from '../rows'
import type { FolderMove } from '../session'
import type { Digest, FileEdit, Prompt, Step } from './digest'
import { afterMoves, inFolder } from './paths'

export interface Change extends FileEdit {
  step: Step
  /** Which of the call's diffs this is. Absent when the agent recorded none. */
  diff?: number
  /** Counted in prompts, from 1. */
  turn: number
  prompt?: Prompt
  /** The subagent calls that it was made under, outermost first. */
  under: RowId[]
}

export interface ChangedFile extends FileEdit {
  /** Oldest first. */
  changes: Change[]
}

/** By path, as it is after `moves`. Relative paths are taken to be in `cwd`. With `turn`, only that one's. */
export function changedFiles(digest: Digest, cwd: string, moves?: FolderMove[], turn?: number): ChangedFile[] {
  const all = changesOf(digest).filter((change) => turn === undefined || change.turn === turn)
  const byPath = Map.groupBy(all, ({ path }) => inFolder(cwd, afterMoves(path, moves)))
  return [...byPath]
    .map(([path, changes]) => ({ path, changes, effect: effectOf(changes), ...lineCounts(changes) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
}

export function lineCounts(edits: Pick<FileEdit, 'added' | 'removed'>[]): Pick<FileEdit, 'added' | 'removed'> {
  return {
    added: edits.reduce((sum, { added }) => sum + added, 0),
    removed: edits.reduce((sum, { removed }) => sum + removed, 0),
  }
}

function changesOf(digest: Digest): Change[] {
  const places = new Map<string, Pick<Change, 'turn' | 'prompt' | 'under'>>()
  const changes: Change[] = []
  let current: Pick<Change, 'turn' | 'prompt' | 'under'> = { turn: 0, under: [] }
  for (const step of digest) {
    if (step.type === 'user') {
      current = { turn: current.turn + 1, prompt: step, under: [] }
      continue
    }
    const place = (step.parent !== undefined && places.get(step.parent)) || current
    places.set(step.id, { ...place, under: [...place.under, rowId(step)] })
    if (step.status !== 'completed') continue
    const edits =
      step.edits?.map((edit, diff) => ({ ...edit, diff })) ??
      step.paths?.map((path): FileEdit => ({ path, added: 0, removed: 0, effect: 'edited' }))
    for (const edit of edits ?? []) changes.push({ ...edit, ...place, step })
  }
  return changes.sort((a, b) => a.turn - b.turn)
}

function effectOf(changes: Change[]): FileEdit['effect'] {
  if (changes.at(-1)?.effect === 'deleted') return 'deleted'
  return changes[0]?.effect === 'created' ? 'created' : 'edited'
}
