/* oxlint-disable no-control-regex -- these are about control characters */
const titlesAndLinks = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\|$)/g
const colourCodes = /\x1b\[[\d;:]{0,40}m/g
const otherCodes = /\x1b\[(?![\d;:]{0,40}m)[0-?]*[ -/]*[@-~]/g
const unfinishedCode = /\x1b\[?[\d;]*$/
/** A progress bar returns to the start of its line and writes over it. */
const overwritten = /(?<=^|\n)[^\n]*\r(?=[^\r\n])/g

/** What a terminal would be left showing of a program's output, with no escape codes but those for colours. */
export function terminalText(output: string): string {
  const text = output.includes('\x1b')
    ? output.replace(titlesAndLinks, '').replace(otherCodes, '').replace(unfinishedCode, '')
    : output
  return text.includes('\r') ? text.replace(overwritten, '').replaceAll('\r', '') : text
}

/** The same without its colours. */
export function plainOutput(output: string): string {
  const text = terminalText(output)
  return text.includes('\x1b') ? text.replace(colourCodes, '') : text
}
