/** What is said at the end of a turn: its snapshot, or else its logged edits, and the restores that followed it. */
import { checksumOf } from '../../shared/checksum'
import { changedFiles, lineCounts } from '../../shared/inspector/changes'
import { digestRows } from '../../shared/inspector/digest'
import type { Undoable } from '../../shared/ipc/undo'
import type { Row, UserRow } from '../../shared/rows'

export interface TurnOutcome {
  prompt?: UserRow
  turn?: Undoable
  /** Only where there is no snapshot. */
  edits?: { files: number; added: number; removed: number }
  restores: Undoable[]
}

export function isPrompt(row: Row | undefined): row is UserRow {
  return row?.type === 'user' && row.parent === undefined
}

export function turnOf({ id, logId = id }: UserRow, undoables: readonly Undoable[]): Undoable | undefined {
  return undoables.findLast(({ prompts }) => prompts.includes(id) || prompts.includes(logId))
}

/**
 * An agent without a log gives its prompts new ids at each replay, so those are known by their words. Prompts that read
 * the same are paired in order, and only if there are as many as there are turns.
 */
export function withReplayed(undoables: Undoable[], rows: readonly Row[]): Undoable[] {
  if (undoables.every(({ checksum }) => checksum === undefined)) return undoables
  const byWords = Map.groupBy(rows.filter(isPrompt), ({ blocks }) => checksumOf(blocks))
  const turns = Map.groupBy(undoables, ({ checksum }) => checksum)
  return undoables.map((turn) => {
    const [prompts = [], alike = []] = [byWords.get(turn.checksum ?? NaN), turns.get(turn.checksum)]
    const prompt = prompts.length === alike.length ? prompts[alike.indexOf(turn)] : undefined
    return prompt ? { ...turn, prompts: [...turn.prompts, prompt.id] } : turn
  })
}

/** Of the turn that has the row at `position`. `next` is the prompt after it. */
export function outcomeAt(
  rows: readonly Row[],
  position: number,
  next: UserRow | undefined,
  undoables: readonly Undoable[],
  cwd: string,
): TurnOutcome {
  let [start, end] = [position, position + 1]
  while (start > 0 && !isPrompt(rows[start])) start--
  while (end < rows.length && !isPrompt(rows[end])) end++
  const first = rows[start]
  const prompt = isPrompt(first) ? first : undefined
  // The prompt of a long turn may be on a page that is not loaded yet.
  const time = first?.at ?? NaN
  const turn = prompt
    ? turnOf(prompt, undoables)
    : undoables.find(({ at, until }) => at <= time && time <= (until ?? 0))
  const nextTurn = next && turnOf(next, undoables)
  if (turn && (turn.running || turn === nextTurn)) return { restores: [] }

  const from = turn?.at ?? first?.at ?? (next ? Infinity : 0)
  const to = next ? (nextTurn?.at ?? next.at ?? from) : Infinity
  const restores = undoables.filter(({ kind, files, at }) => kind === 'restore' && files > 0 && at >= from && at < to)
  const files = prompt && (!turn || turn.problem) ? changedFiles(digestRows(rows.slice(start, end)), cwd) : []
  return { prompt, turn, restores, edits: files.length > 0 ? { files: files.length, ...lineCounts(files) } : undefined }
}
