/**
 * When a file that the model has read changes, Claude Code sends it the changed stretches: their new lines, numbered,
 * between eight unchanged ones, with `...` from one stretch to the next. What was removed is not said.
 */

const contextLines = 8
const numbered = /^ *(\d+)[\t→]/

/** The file as the model now knows it. Undefined when the snippet is cut short or does not fit. */
export function withSnippet(text: string, snippet: string, length: number | undefined): string | undefined {
  const old = text.replaceAll('\r\n', '\n').replace(/\n$/, '').split('\n')
  const stretches = snippet.split('\n...\n').map((stretch) => stretch.split('\n'))
  if (!stretches.flat().every((line) => numbered.test(line))) return undefined
  let lines: string[] = []
  let copied = 0
  for (const stretch of stretches) {
    const fresh = stretch.map((line) => line.replace(numbered, ''))
    const number = Number(numbered.exec(stretch[0] ?? '')?.[1])
    const start = number === 1 ? 0 : find(old, fresh.slice(0, contextLines), copied, number - 1)
    if (start === undefined) return undefined
    const end = find(old, fresh.slice(-contextLines), start, start + fresh.length - contextLines)
    lines = lines.concat(old.slice(copied, start), fresh)
    copied = end === undefined || fresh.length < contextLines ? old.length : end + contextLines
  }
  // A stretch that ends in unchanged lines may also have lost all that came after them.
  return [lines.concat(old.slice(copied)), lines]
    .flatMap((candidate) => [`${candidate.join('\n')}\n`, candidate.join('\n')])
    .find((candidate) => length === undefined || candidate.length === length)
}

/** Where these lines are, from `from` on and nearest to `expected`. */
function find(lines: string[], wanted: string[], from: number, expected: number): number | undefined {
  const places = [...lines.keys()].filter(
    (at) => at >= from && wanted.every((line, index) => lines[at + index] === line),
  )
  return places.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))[0]
}
