/** What counts as a match for words that are sought: the text as typed, in any case. */

/** Emphasis, code and the start of a link. */
export const markdownMark = /[*_~`]|\[/
/** Within a name, these are often written with a backslash before them. */
export const escapedMark = /[*_]/
export const linkEnd = /\]\(([^\s\])]{0,2000})\)/

export function textPattern(text: string, flags = ''): RegExp {
  return new RegExp(text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'), `iu${flags}`)
}

/** A reply is matched as it reads on screen, so a phrase may run across Markdown's marks. */
export function markdownPattern(text: string, flags = ''): RegExp {
  const spelled = (character: string) => (escapedMark.test(character) ? '\\\\?' : '') + textPattern(character).source
  const runs = unmarkedRuns(text).map((run) => Array.from(run, spelled).join(''))
  return new RegExp(runs.join(`(?:${markdownMark.source}|${linkEnd.source}){0,4}`), `iu${flags}`)
}

/**
 * Cuts a text wherever marks could lie: anywhere but inside a word. Beside a mark that was typed there is no cut,
 * which leaves a pattern only one way to match.
 */
export function unmarkedRuns(text: string): string[] {
  const runs: string[] = []
  let previous = ''
  for (const character of text) {
    const joined = /^[\p{Cased}\d]{2}$|[*_~`[\]]/u.test(previous + character)
    runs.push((joined ? (runs.pop() ?? '') : '') + character)
    previous = character
  }
  return runs
}

/** A program's output is matched as it reads too: across colour codes, and never within one. */
export function terminalPattern(text: string, flags = ''): RegExp {
  const [first, ...rest] = Array.from(text, (character) => textPattern(character).source)
  const outsideCode = String.raw`(?<!\x1b(?:\[[\d;:]{0,40})?[^])`
  return new RegExp([first + outsideCode, ...rest].join(String.raw`(?:\x1b\[[\d;:]{0,40}m)*`), `iu${flags}`)
}
