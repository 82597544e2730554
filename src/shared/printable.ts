/** Makes untrusted text safe to print: nothing is left that a terminal would act on, or that reorders what is read. */

// oxlint-disable no-control-regex
const escapeSequence = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g
const control = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

export function printable(text: string): string {
  return text
    .replaceAll(/\r\n?|[\u2028\u2029]/g, '\n')
    .replaceAll(escapeSequence, '')
    .replaceAll(control, '')
}

export function printableLine(text: string): string {
  // Single spaces are left alone, since replacing each is most of the work.
  return printable(text)
    .replaceAll(/\s{2,}|[^\S ]/g, ' ')
    .trim()
}

/** The start of a text, on one line. It is a copy, since a slice would keep the whole text in memory. */
export function oneLine(text = '', length = 200): string {
  const line = printableLine(text.trimStart().slice(0, 4 * length))
  return structuredClone(line.length > length ? `${line.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : line)
}

/** Spells out the characters that are invisible or reorder text, with which a command can pass for another. */
export function unmasked(command: string): string {
  return command.replaceAll(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}
