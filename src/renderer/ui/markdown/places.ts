/** Finds where a reply names a line of a file, as in `src/cart.js:5` or `cart.js:5-9`. */

export interface Place {
  /** Where it is in the text. */
  start: number
  end: number
  path: string
  line: number
}

/** It starts only where a word does, so a long word is read once. Chinese has no spaces, so in prose a path is ASCII. */
const inProse =
  /(?<![\w.~@+/\\:-])(?!(?<=[\p{L})\]])\/)((?:[a-z]:\\)?[\w.~@+/\\-]{1,500})(?::|#L)([1-9]\d{0,6})(?:[-–:]L?\d+){0,3}(?![\w/]|\.\d)/giu
const wholeCode = /^((?:[a-z]:\\)?[^\s:]{1,500})(?::|#L)([1-9]\d{0,6})(?:[-–:]L?\d+){0,3}$/giu
const fileName = /(?:\.[a-z][a-z\d]{0,9}|(?:^|[\\/])(?:Make|Docker|Gem|Rake|Just)file)$/i
const host = /^[\\/]{2}|^[^\\/]*\.(?:com|org|net|io|dev|ai|app|cn|co|edu|gov|local|localhost|internal|test)$/i

export function placesIn(text: string, isCode = false): Place[] {
  if (!/(?::|#L)\d/.test(text)) return []
  const whole = isCode ? [...text.matchAll(wholeCode)] : []
  return (whole.length > 0 ? whole : [...text.matchAll(inProse)]).flatMap(
    ({ 0: all, 1: named = '', 2: line, index }) => {
      const path = named.replace(/^@/, '')
      return fileName.test(path) && !host.test(path)
        ? { start: index, end: index + all.length, path, line: Number(line) }
        : []
    },
  )
}
