import type { Span } from './sought'

export interface Budget {
  lines: number
  characters: number
  /** Which end matters more. */
  keep?: 'start' | 'end'
}

/** What is kept before a match that would have been clipped away. */
const lead = { lines: 3, characters: 300 }

/** As much of a text as is cheap to show. The part that is kept holds `sought`. */
export function clip(text: string, { lines, characters, keep = 'start' }: Budget, sought?: Span): Span {
  const forwards = (start: number): Span => ({
    start,
    end: start + lengthOf(text.slice(start, start + characters).split('\n', lines)),
  })
  const usual =
    keep === 'start' ? forwards(0) : { start: startBefore(text, text.length, { lines, characters }), end: text.length }
  if (!sought || (sought.start >= usual.start && sought.end <= usual.end)) return usual
  const { start, end } = forwards(startBefore(text, sought.start, lead))
  return { start, end: Math.max(end, sought.end) }
}

function startBefore(text: string, end: number, { lines, characters }: Budget): number {
  const before = text.slice(Math.max(0, end - characters), end)
  return end - lengthOf(before.split('\n').slice(-lines))
}

function lengthOf(lines: string[]): number {
  return lines.join('\n').length
}
