/** A reply is searched as it reads on screen, so a phrase may run across Markdown's marks. */

/** Emphasis, code and the start of a link. */
export const markdownMark = /[*_~`]|\[/
export const linkEnd = /\]\(([^\s\])]{0,2000})\)/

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
