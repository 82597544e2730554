/**
 * Tells an agent what was restored. It is for a model, and so not in the catalogue. The turn cannot be dropped instead,
 * since Claude Code's and Codex's adapters rewind a session only for JetBrains' own client.
 */
import type { Entry } from './archive'
import { joinChanges } from './changes'

const namedFiles = 50

/** Undefined if the restores have cancelled each other out. */
export function noteOf(restores: Entry[]): string | undefined {
  const changes = joinChanges(restores.map((restore) => restore.changes))
  if (changes.length === 0) return undefined
  const lines = changes
    .slice(0, namedFiles)
    .map(({ path, before, after }) => `- ${quoted(path)}: ${!after ? 'removed' : before ? 'put back' : 'brought back'}`)
  return [
    'Since your last turn, the user has undone changes to these files, by restoring an earlier state of them.',
    'What you remember of them is out of date. Read them again before you rely on them, and do not redo those changes unless asked.',
    `The paths start from ${quoted(restores.at(-1)?.root ?? '')}.`,
    ...lines,
    ...(changes.length > namedFiles ? [`- and ${changes.length - namedFiles} more`] : []),
  ].join('\n')
}

/** No name can end the note, or mention a file to the agent. */
function quoted(path: string): string {
  return JSON.stringify(path)
    .replaceAll('<', String.raw`\u003c`)
    .replaceAll(/(?<=\s)@/g, String.raw`\u0040`)
}
