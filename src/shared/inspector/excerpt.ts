/** The start of a text, on one line. It is a copy, since a slice would keep the whole text in memory. */
export function excerptOf(text: string, length = 200): string {
  const line = text
    .slice(0, 4 * length)
    .split(/\s+/)
    .filter(Boolean)
    .join(' ')
  return structuredClone(line.length > length ? `${line.slice(0, length).toWellFormed()}…` : line)
}
