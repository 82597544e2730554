import type { HunkLine } from '../../shared/git'

type Pair<T> = [removed: T | undefined, added: T | undefined]

/** How far ahead a line looks for its match, which bounds the work on a long run. */
const reach = 8
const leastAlike = 0.5

/** Says which added line replaces which removed one, in order. The longer side's spare lines stand alone. */
export function pairLines<T extends HunkLine>(removed: T[], added: T[]): Pair<T>[] {
  if (removed.length > added.length) return pairLines(added, removed).map(([first, second]) => [second, first])
  const pairs: Pair<T>[] = []
  let next = 0
  for (const [index, line] of removed.entries()) {
    const spare = added.length - next - (removed.length - index)
    const scores =
      spare > 0 ? added.slice(next, next + Math.min(spare, reach) + 1).map((other) => likeness(line, other)) : []
    const best = Math.max(...scores)
    for (let skipped = best >= leastAlike ? scores.indexOf(best) : 0; skipped > 0; skipped--)
      pairs.push([undefined, added[next++]])
    pairs.push([line, added[next++]])
  }
  return [...pairs, ...added.slice(next).map((line): Pair<T> => [undefined, line])]
}

/** The share of the longer line that is the same at their starts and ends. */
function likeness(first: HunkLine, second: HunkLine): number {
  const [a, b] = [first.text.trim(), second.text.trim()]
  const shorter = Math.min(a.length, b.length)
  let start = 0
  while (start < shorter && a[start] === b[start]) start++
  let end = 0
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++
  return (start + end) / Math.max(a.length, b.length, 1)
}
