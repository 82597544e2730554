/** Takes one hunk back out of a text. */
import type { Hunk, HunkLine } from '../../../shared/git'

/**
 * Undefined unless the text has the hunk's new side: at its place, or else in one other place only. Git may have shown
 * the lines without the `\r` that they have on disk.
 */
export function withoutHunk(text: string, hunk: Pick<Hunk, 'newStart' | 'lines'>): string | undefined {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? []
  const shown = hunk.lines.filter(({ kind }) => kind !== 'removed')
  // Git leaves out the lines around a change only where there are none.
  const [opens, closes] = [hunk.lines[0], hunk.lines.at(-1)].map((line) => line?.kind !== 'same')
  const fitsAt = (start: number) =>
    start + shown.length <= lines.length &&
    (!opens || start === 0) &&
    (!closes || start + shown.length === lines.length) &&
    shown.every((line, at) => ['\n', '\r\n'].some((end) => lines[start + at] === written(line, end)))
  const places = fitsAt(hunk.newStart - 1) ? [hunk.newStart - 1] : [...lines.keys()].filter(fitsAt)
  const [start] = places
  if (start === undefined || places.length > 1) return undefined

  const isConverted = shown.some((line, at) => lines[start + at] !== written(line, '\n'))
  let next = start
  const old = hunk.lines.map((line) => {
    if (line.kind === 'removed') return written(line, isConverted ? '\r\n' : '\n')
    const kept = lines[next++]
    return line.kind === 'same' ? kept : ''
  })
  return [...lines.slice(0, start), ...old, ...lines.slice(next)].join('')
}

function written({ text, noNewline }: HunkLine, end: string): string {
  return noNewline ? text : text + end
}
