const excerptLength = 200

/** The start of a text, on one line. It is a copy, since a slice would keep the whole text in memory. */
export function excerptOf(text: string): string {
  const line = text
    .slice(0, 4 * excerptLength)
    .split(/\s+/)
    .filter(Boolean)
    .join(' ')
  return structuredClone(line.length > excerptLength ? `${line.slice(0, excerptLength).toWellFormed()}…` : line)
}
