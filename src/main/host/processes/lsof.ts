/** Reads what `lsof -F` prints, which is how macOS tells of open files. */

export interface OpenFile {
  pid: number
  path: string
  /** 0 unless it was asked for. */
  offset: number
}

const escapes: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' }

/** A line is one field, named by its first letter. A file's name is the last of its fields. */
export function parseLsof(output: string): OpenFile[] {
  const files: OpenFile[] = []
  let [pid, offset] = [0, 0]
  for (const line of output.split('\n')) {
    const value = line.slice(1)
    if (line[0] === 'p') pid = Number(value)
    else if (line[0] === 'o') offset = Number(value.replace(/^0t/, ''))
    else if (line[0] === 'n') {
      files.push({ pid, path: unescaped(value), offset })
      offset = 0
    }
  }
  return files
}

/** In the C locale, each byte outside ASCII is written as `\xNN`. */
function unescaped(name: string): string {
  return name.replaceAll(/((?:\\x[\da-f]{2})+)|\\(.)/g, (whole, bytes: string | undefined, letter: string) =>
    bytes ? Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString() : (escapes[letter] ?? whole),
  )
}
