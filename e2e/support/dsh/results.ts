/** What dsh's tools give back: text for the model, and `meta` for whoever shows the call. */

export function shellResult(cwd: string, output: string, exitCode = 0) {
  const body = output || '(no output)'
  return { text: exitCode ? `${body.replace(/\n$/, '')}\n[exit code: ${exitCode}]` : body, meta: { cwd } }
}

export function readResult(path: string, content: string) {
  const lines = content
    .trimEnd()
    .split('\n')
    .map((text, index) => ({ number: index + 1, text }))
  const numbered = lines.map(({ number, text }) => `${number}: ${text}`).join('\n')
  const meta = { path, offset: 1, lines, totalLines: lines.length }
  return { text: `<path>${path}</path>\n<type>file</type>\n<content>\n${numbered}\n</content>`, meta }
}

export function editResult(path: string, oldText: string, newText: string) {
  return { text: `The file ${path} has been updated.`, meta: { path, diffs: [{ path, oldText, newText }] } }
}

export function writeResult(path: string) {
  return { text: `Created ${path}.`, meta: { path, diffs: [] } }
}
