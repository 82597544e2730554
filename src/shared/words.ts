/**
 * A command line as a person types it in Settings. It never reaches a shell.
 * Quotes keep spaces in a word, and a backslash is an ordinary character, as Windows paths need.
 */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

export function joinWords(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ')
}
