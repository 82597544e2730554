/**
 * Finds the lines of JSON logs that may hold a text. It may name too many, since every one is checked afterwards,
 * and so the pattern allows for each way that the text can be spelled inside JSON.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text as readText } from 'node:stream/consumers'
import { batches } from '../pacing'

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
/** Well within the system's limit on a command line. */
const pathCharacters = process.platform === 'win32' ? 24_000 : 400_000
const flags =
  '--no-config --ignore-case --text --encoding=none --with-filename --heading --null --byte-offset --max-columns=1'

export function rawPattern(text: string, alsoRowsWith: readonly string[] = []): string {
  const characters = Array.from(text).slice(0, patternCharacters)
  const literally = (mark: string): string => Array.from(mark, codePoint).join('')
  return [characters.map(spellings).join(''), ...alsoRowsWith.map((mark) => `(?-i:${literally(mark)})`)].join('|')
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

/** The offsets of the matching lines, by path. Rejects when any file could not be read. */
export async function matchingLines(
  pattern: string,
  paths: string[],
  signal: AbortSignal,
): Promise<Map<string, number[]>> {
  const lines = new Map<string, number[]>()
  const longest = paths.reduce((most, path) => Math.max(most, path.length), 1)
  for (const batch of batches(paths, Math.ceil(pathCharacters / longest))) {
    const output = await ripgrep([...flags.split(' '), '-e', pattern, '--', ...batch], signal)
    // A path, a NUL, a line per hit, and a blank line.
    for (const section of output.split('\n\n')) {
      const [path = '', hits] = section.split('\0', 2)
      if (hits)
        lines.set(
          path,
          hits
            .trimEnd()
            .split('\n')
            .map((hit) => Number.parseInt(hit)),
        )
    }
  }
  return lines
}

async function ripgrep(args: string[], signal: AbortSignal): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep')
  const child = spawn(rgPath, args, { env: {}, stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true, signal })
  const [output, [code]] = await Promise.all([readText(child.stdout), once(child, 'close')])
  // 1 means that nothing matched.
  if (code !== 0 && code !== 1) throw new Error(`ripgrep ended with ${code}`)
  return output
}
