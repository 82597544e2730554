/**
 * A pattern, in the syntax that ripgrep and JavaScript share, for the lines of JSON logs that may hold a text. It may
 * match too many, since every one is checked afterwards, and so it allows for each way that JSON can spell the text.
 */
import { escapedMark, markdownMark, unmarkedRuns } from '../../../../shared/text-pattern'

const shortEscapes: Record<string, string> = {
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\b': 'b',
  '\f': 'f',
  '"': '"',
  '/': '/',
}

/** The end of the text will do, and a long pattern is slow to compile. */
const patternCharacters = 48
const marks = String.raw`(?:${markdownMark.source}|\]\([^\])]*\))*`
/** A tool's arguments can be JSON inside JSON, hence several. */
const backslashes = String.raw`\\{1,16}`

/** The lines to take, besides those that hold the whole text. */
export interface OtherLines {
  /** Those with any of these, whatever else they hold. */
  marked: readonly string[]
  /** Those where the rest of the text follows one of these, from any place between words on. */
  continuedAfter?: readonly string[]
}

export function rawPattern(text: string, { marked, continuedAfter = [] }: OtherLines): string {
  const end = Array.from(text).slice(-patternCharacters).join('')
  const [first = '', ...rest] = unmarkedRuns(end).map((run) => Array.from(run, inMarkdown).join(''))
  const starts = continuedAfter.map(exactly)
  const whole = rest.reduce((before, run) => `(?:${[before, ...starts].join('|')})${marks}${run}`, first)
  return [whole, ...marked.map(exactly)].join('|')
}

/**
 * The same for this thread, which backtracks. Backslashes and apostrophes have spellings that overlap, so it takes
 * the end of the text's last line that has at most two of those.
 */
export function rawRegExp(text: string, others: OtherLines): RegExp {
  const [end = ''] = /(?:[^\\'\n]*[\\']){0,2}[^\\'\n]*$/.exec(text) ?? []
  return new RegExp(rawPattern(end, others), 'iu')
}

/** Colour codes can stand anywhere in a tool's output, also inside a word. */
export function colourMarks(toolOutput: boolean): string[] {
  return toolOutput ? ['\\u001b', '\\u001B'] : []
}

/** However a row's text is pieced together from its JSON, each word of it is there whole. */
export function longestWord(text: string): string {
  return text.split(/[^\p{L}\p{N}]/u).reduce((a, b) => (b.length > a.length ? b : a))
}

function inMarkdown(character: string): string {
  return (escapedMark.test(character) ? String.raw`(?:\\\\)?` : '') + spellings(character)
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

function exactly(text: string): string {
  return `(?-i:${Array.from(text, codePoint).join('')})`
}

function codePoint(character: string): string {
  return `\\u{${character.toWellFormed().codePointAt(0)?.toString(16)}}`
}
