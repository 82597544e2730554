/**
 * A pattern, in the syntax that ripgrep and JavaScript share, for the lines of JSON logs that may hold a text. It may
 * match too many, since every one is checked afterwards, and so it allows for each way that JSON can spell the text.
 */
import { markdownMark, unmarkedRuns } from '../../../../shared/text-pattern'

const shortEscapes: Record<string, string> = {
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\b': 'b',
  '\f': 'f',
  '"': '"',
  '/': '/',
}

/** Any start of the text will do, and a long pattern is slow to compile. */
const patternCharacters = 48
const marks = String.raw`(?:${markdownMark.source}|\]\([^\])]*\))*`
/** A tool's arguments can be JSON inside JSON, hence several. */
const backslashes = String.raw`\\{1,16}`

export function rawPattern(text: string, alsoRowsWith: readonly string[] = []): string {
  const start = Array.from(text).slice(0, patternCharacters).join('')
  const runs = unmarkedRuns(start).map((run) => Array.from(run, spellings).join(''))
  return [runs.join(marks), ...alsoRowsWith.map((mark) => `(?-i:${Array.from(mark, codePoint).join('')})`)].join('|')
}

/**
 * The same for this thread, which backtracks. Backslashes and apostrophes have spellings that overlap, so a text with
 * those is sought by its longest word.
 */
export function rawRegExp(text: string, alsoRowsWith: readonly string[]): RegExp {
  return new RegExp(rawPattern(/[\\'\n]/.test(text) ? longestWord(text) : text, alsoRowsWith), 'iu')
}

/** Colour codes can stand anywhere in a tool's output, also inside a word. */
export function colourMarks(toolOutput: boolean): string[] {
  return toolOutput ? ['\\u001b', '\\u001B'] : []
}

/** However a row's text is pieced together from its JSON, each word of it is there whole. */
export function longestWord(text: string): string {
  return text.split(/[^\p{L}\p{N}]/u).reduce((a, b) => (b.length > a.length ? b : a))
}

function spellings(character: string): string {
  if (/^\w$/.test(character)) return character
  const forms = [codePoint(character)]
  // The words of a command may be stored as an array.
  if (character === ' ') return String.raw`(?: |\\*", ?\\*")`
  if (character === '\\') forms.push(backslashes)
  if (character in shortEscapes) forms.push(backslashes + shortEscapes[character])
  // A letter may be escaped in either case, so any escape stands for it.
  const cased = character.toLowerCase() !== character.toUpperCase()
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  forms.push(units.map((unit) => `${backslashes}u${cased ? '[0-9a-f]{4}' : unit}`).join(''))
  // Quotes are added where such an array is shown.
  return `(?:${forms.join('|')})${character === "'" ? '?' : ''}`
}

function codePoint(character: string): string {
  return `\\u{${character.toWellFormed().codePointAt(0)?.toString(16)}}`
}
