import { diffLines } from 'diff'
import type { FileDiff } from './items'

export interface DiffLine {
  /** `gap` stands for unchanged lines that are left out. */
  kind: 'added' | 'removed' | 'same' | 'gap'
  text: string
}

export interface LineDiff {
  lines: DiffLine[]
  added: number
  removed: number
}

const contextLines = 3
/** Past this many changed lines the texts count as wholly replaced, which bounds the time that a diff takes. */
const maxEditLength = 600

const computed = new WeakMap<FileDiff, LineDiff>()

export function lineDiff(diff: FileDiff): LineDiff {
  const textOf = (text: string | null) => (diff.endsFile ? (text ?? '') : withFinalNewline(text))
  const result = computed.get(diff) ?? compare(textOf(diff.oldText), textOf(diff.newText))
  computed.set(diff, result)
  return result
}

function compare(oldText: string, newText: string): LineDiff {
  const changes = (oldText && newText ? diffLines(oldText, newText, { maxEditLength }) : undefined) ?? [
    { value: oldText, added: false, removed: true },
    { value: newText, added: true, removed: false },
  ]
  const lines = changes.flatMap(({ value, added, removed }, index): DiffLine[] => {
    const kind = added ? 'added' : removed ? 'removed' : 'same'
    const run = withFinalNewline(value)
      .split(/\r?\n/)
      .slice(0, -1)
      .map((text): DiffLine => ({ kind, text }))
    if (kind !== 'same') return run
    const head = index === 0 ? [] : run.slice(0, contextLines)
    const tail = index === changes.length - 1 ? [] : run.slice(-contextLines)
    return run.length > head.length + tail.length + 1 ? [...head, { kind: 'gap', text: '' }, ...tail] : run
  })
  const count = (kind: DiffLine['kind']) => lines.filter((line) => line.kind === kind).length
  return { lines, added: count('added'), removed: count('removed') }
}

/** Fragments of a file often stop short of their last newline, which is no change. */
function withFinalNewline(text: string | null): string {
  return !text || text.endsWith('\n') ? (text ?? '') : `${text}\n`
}
