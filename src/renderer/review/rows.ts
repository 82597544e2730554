/** Lays a file's hunks out as rows, with the unchanged lines that the reader has asked for. */
import { type Hunk, type HunkLine, modes } from '../../shared/git'
import type { ReviewedFile } from '../../shared/ipc/review'
import type { Layout } from './options'
import { pairLines } from './pairs'

export type Side = 'old' | 'new'

/** Old line numbers, both included. */
export interface Stretch {
  from: number
  to: number
}

export interface Line extends HunkLine {
  /** The line that it replaces, or that replaces it. */
  partner?: HunkLine
  /** The lines that are highlighted together with it. */
  block: HunkLine[]
  /** Its place in the block. */
  at: number
}

export type Note = 'binary' | 'empty' | 'same' | 'repository' | 'large' | 'loading'

export type RowBody =
  | { type: 'file'; open: boolean }
  /** Lines that are left out, the start of a hunk, or both. `hidden.to` is infinite until the file's length is known. */
  | { type: 'gap'; hidden?: Stretch; hunk?: Hunk }
  /** Side by side a row has either or both. Unified, its one line is `new`. */
  | { type: 'lines'; old?: Line; new?: Line }
  | { type: 'note'; note: Note }
  | { type: 'comment'; id: string }

/** A key outlasts changes elsewhere in the file, so that the reader's place does. */
export type Row = RowBody & { key: string; file: ReviewedFile }

export interface Contents {
  hunks: Hunk[]
  /** The file before the change, once it has been asked for. */
  oldLines?: readonly string[]
  revealed: readonly Stretch[]
}

const contextLines = 3
const blockLines = 200

export function rowOf(file: ReviewedFile, name: string, body: RowBody): Row {
  return { key: `${file.path}\0${name}`, file, ...body }
}

export function hunkRows(file: ReviewedFile, { hunks, oldLines, revealed }: Contents, layout: Layout): Row[] {
  const hasContext = [file.before, file.after].every(
    (side) => side?.mode === modes.file || side?.mode === modes.executable,
  )
  const rows: Row[] = []
  let run: HunkLine[] = []
  let runStart = 0
  const endRun = () => {
    addLineRows(rows, file, run, runStart, layout)
    run = []
  }
  const addGap = (at: number, hidden: Stretch | undefined, hunk?: Hunk) => {
    endRun()
    runStart = at
    rows.push(rowOf(file, `${hidden ? 'gap' : 'hunk'} ${at}`, { type: 'gap', hidden, hunk }))
  }
  /** The unchanged lines before a hunk, or after the last. `shift` is how far the new numbers are ahead there. */
  const addBetween = (between: Stretch, shift: number, hunk?: Hunk) => {
    const hidden = without(between, oldLines ? revealed : [])
    let number = between.from
    const revealUpTo = (end: number) => {
      for (; number < end; number++) {
        run.push({ kind: 'same', text: oldLines?.[number - 1] ?? '', oldNumber: number, newNumber: number + shift })
      }
    }
    for (const stretch of hidden) {
      revealUpTo(stretch.from)
      addGap(stretch.from, stretch, stretch === hidden.at(-1) ? hunk : undefined)
      number = stretch.to + 1
    }
    revealUpTo(between.to + 1)
    if (hunk && hidden.length === 0) addGap(hunk.oldStart, undefined, hunk)
  }

  let next = 1
  for (const hunk of hunks) {
    if (hasContext) addBetween({ from: next, to: hunk.oldStart - 1 }, hunk.newStart - hunk.oldStart, hunk)
    for (const line of hunk.lines) run.push(line)
    next = hunk.oldStart + hunk.oldCount
  }
  const last = hunks.at(-1)
  if (hasContext && last && mayGoOn(last)) {
    addBetween({ from: next, to: oldLines?.length ?? Infinity }, last.newStart + last.newCount - next)
  }
  endRun()
  return rows
}

/** Git shows less than the usual context only where the file ends. */
function mayGoOn({ lines }: Hunk): boolean {
  const tail = lines.slice(-contextLines)
  return tail.length === contextLines && tail.every(({ kind, noNewline }) => kind === 'same' && !noNewline)
}

function without(whole: Stretch, parts: readonly Stretch[]): Stretch[] {
  return parts
    .reduce(
      (left, part) =>
        left
          .flatMap(({ from, to }) => [
            { from, to: Math.min(to, part.from - 1) },
            { from: Math.max(from, part.to + 1), to },
          ])
          .filter(hasLines),
      [whole],
    )
    .filter(hasLines)
}

function hasLines({ from, to }: Stretch): boolean {
  return from <= to && from < Infinity
}

function addLineRows(rows: Row[], file: ReviewedFile, run: HunkLine[], runStart: number, layout: Layout): void {
  let block: HunkLine[] = []
  const lines = run.map((line): Line => {
    if (block.length === blockLines) block = []
    return { ...line, block, at: block.push(line) - 1 }
  })
  // An added line is named by the old line before it, since its own number moves with every change above.
  let lastOld = `${runStart}^`
  let added = 0
  const add = (old: Line | undefined, current: Line | undefined) => {
    const number = (old ?? current)?.oldNumber
    if (number !== undefined) [lastOld, added] = [String(number), 0]
    rows.push(
      rowOf(file, number === undefined ? `${lastOld}+${++added}` : lastOld, { type: 'lines', old, new: current }),
    )
  }
  for (let at = 0; at < lines.length;) {
    const take = (kind: Line['kind']) => {
      const start = at
      while (lines[at]?.kind === kind) at++
      return lines.slice(start, at)
    }
    const [same, removed, inserted] = [take('same'), take('removed'), take('added')]
    const pairs = pairLines(removed, inserted)
    for (const [old, current] of pairs) if (old && current) [old.partner, current.partner] = [current, old]
    if (layout === 'unified') for (const line of [...same, ...removed, ...inserted]) add(undefined, line)
    else {
      for (const line of same) add(line, line)
      for (const pair of pairs) add(...pair)
    }
  }
}
