/** What Rejoin tells an agent after the user's words. It ends up in the agent's log, and is never shown as theirs. */

const [open, close] = ['<rejoin-note>\n', '\n</rejoin-note>']

export function wrapNote(note: string): string {
  return open + note + close
}

/** An agent may have joined the note to the text before it. */
export function splitNote(text: string): { words: string; note?: string } {
  const start = text.trimEnd().endsWith(close) ? text.lastIndexOf(open) : -1
  if (start < 0) return { words: text }
  return { words: text.slice(0, start).trimEnd(), note: text.trimEnd().slice(start + open.length, -close.length) }
}
