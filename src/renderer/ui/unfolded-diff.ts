import { type DiffLine, lineDiff } from '../../shared/diff-lines'
import type { FileDiff } from '../../shared/items'

/** A diff with the unchanged lines that each gap stands for. */
export function unfoldedLines(diff: FileDiff): DiffLine[] {
  const { lines } = lineDiff(diff)
  const [before = [], after = []] = [diff.oldText, diff.newText].map((text) => (text ?? '').split(/(?<=\n)/))
  const withEnd = (line = '') => (line.endsWith('\n') ? line : `${line}\n`)
  const at = { before: 0, after: 0 }
  return lines.flatMap((line, index): DiffLine[] => {
    if (line.kind !== 'gap') {
      if (line.kind !== 'added') at.before++
      if (line.kind !== 'removed') at.after++
      return [line]
    }
    // The texts agree up to the next change, and the last few of those lines follow the gap.
    let length = 0
    while (at.before + length < before.length && at.after + length < after.length) {
      if (withEnd(before[at.before + length]) !== withEnd(after[at.after + length])) break
      length++
    }
    for (let next = index + 1; lines[next]?.kind === 'same'; next++) length--
    at.before += length
    at.after += length
    return after.slice(at.after - length, at.after).map((text) => ({ kind: 'same', text: text.replace(/\r?\n$/, '') }))
  })
}

export function textOfLines(lines: readonly DiffLine[]): string {
  return lines.map(({ text }) => text).join('\n')
}
