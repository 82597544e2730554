/**
 * A ripgrep pattern for the lines of JSON logs that may hold a text. It may match too many, since every one is checked
 * afterwards, and so it allows for each way that the text can be spelled inside JSON.
 */
import { markdownMark, type Query, unmarkedRuns } from './query'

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
const marks = String.raw`(?:${markdownMark.source}|\]\((?-u:[^)])*\))*`

/** `assembledRows` mark the rows whose text is pieced together. A single word of prose is never split among pieces. */
export function rawPattern({ text, toolOutput }: Query, assembledRows: readonly string[]): string {
  const start = Array.from(text).slice(0, patternCharacters).join('')
  const runs = unmarkedRuns(start).map((run) => Array.from(run, spellings).join(''))
  const others = !toolOutput && /^[\p{L}\p{N}]+$/u.test(text) ? [] : assembledRows
  return [runs.join(marks), ...others.map((mark) => `(?-i:${Array.from(mark, codePoint).join('')})`)].join('|')
}

/** A tool's arguments can be JSON inside JSON, hence any number of backslashes. */
function spellings(character: string): string {
  if (/^\w$/.test(character)) return character
  const forms = [codePoint(character)]
  // The words of a command may be stored as an array.
  if (character === ' ') return String.raw`(?: |\\*", ?\\*")`
  if (character === '\\') forms.push(String.raw`\\+`)
  if (character in shortEscapes) forms.push(String.raw`\\+${shortEscapes[character]}`)
  // A letter may be escaped in either case, so any escape stands for it.
  const cased = character.toLowerCase() !== character.toUpperCase()
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  forms.push(units.map((unit) => String.raw`\\+u${cased ? '[0-9a-f]{4}' : unit}`).join(''))
  // Quotes are added where such an array is shown.
  return `(?:${forms.join('|')})${character === "'" ? '?' : ''}`
}

function codePoint(character: string): string {
  return `\\x{${character.toWellFormed().codePointAt(0)?.toString(16)}}`
}
