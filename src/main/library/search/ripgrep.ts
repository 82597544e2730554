/**
 * Finds the lines of JSON logs that may hold a text. It may name too many, since every one is checked afterwards,
 * and so the pattern allows for each way that the text can be spelled inside JSON.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text as readText } from 'node:stream/consumers'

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
  return `(?:${forms.join('|')})`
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
  if (paths.length === 0) return lines
  const { rgPath } = await import('@vscode/ripgrep')
  const flags =
    '--no-config --ignore-case --text --encoding=none --with-filename --heading --null --byte-offset --max-columns=1'
  const child = spawn(rgPath, [...flags.split(' '), '-e', pattern, '--', ...paths], {
    env: {},
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
    signal,
  })
  const [output, [code]] = await Promise.all([readText(child.stdout), once(child, 'close')])
  if (code !== 0 && code !== 1) throw new Error(`ripgrep ended with ${code}`)
  for (const [, path = '', hits = ''] of output.matchAll(/([^\0]+)\0((?:\d+:[^\n]*\n)+)\n?/g)) {
    lines.set(
      path,
      hits
        .trimEnd()
        .split('\n')
        .map((hit) => Number.parseInt(hit)),
    )
  }
  return lines
}
