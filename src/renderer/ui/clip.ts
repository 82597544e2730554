export interface Clip {
  text: string
  /** Whether anything was left out on that side. */
  before: boolean
  after: boolean
}

export interface Budget {
  lines: number
  characters: number
  /** Which end matters more. */
  keep?: 'start' | 'end'
}

/** As much of a text as is cheap to show. The part that is kept holds the first `sought`, if there is one. */
export function clip(text: string, { lines, characters, keep = 'start' }: Budget, sought?: RegExp): Clip {
  const forwards = (start: number) =>
    [start, start + lengthOf(text.slice(start, start + characters).split('\n', lines))] as const
  const backwards = () =>
    [text.length - lengthOf(text.slice(-characters).split('\n').slice(-lines)), text.length] as const
  let [start, end] = keep === 'start' ? forwards(0) : backwards()
  const hit = sought ? text.search(sought) : -1
  if (hit >= 0 && (hit < start || (hit + 100 > end && end < text.length))) {
    ;[start, end] = forwards(Math.max(text.lastIndexOf('\n', hit) + 1, hit - 200))
  }
  return { text: text.slice(start, end), before: start > 0, after: end < text.length }
}

function lengthOf(lines: string[]): number {
  return lines.join('\n').length
}
