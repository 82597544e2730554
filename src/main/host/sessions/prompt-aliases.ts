import { foldRows } from '../../../shared/fold'
import { type HistoryItem, textOf } from '../../../shared/items'
import { type RowId, rowId, type UserRow } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { LiveRecord } from '../live/channels'
import type { Library } from '../library/library'
import { readItems } from '../library/read-all'

/** A prompt sent from Rejoin is on screen under a local id. This gives that id for the one that it has in the log. */
export async function promptAliases(
  library: Library,
  ref: SessionRef,
  { position, items }: LiveRecord,
): Promise<Map<RowId, RowId>> {
  const logged = await (position === undefined
    ? readItems((before) => library.page(ref, before))
    : library.after(ref, position))
  return logged === 'stale' ? new Map() : pairPrompts(logged, items)
}

/** Either side may have prompts that the other lacks, and the log may add attachments after the text. */
export function pairPrompts(logged: HistoryItem[], live: HistoryItem[]): Map<RowId, RowId> {
  const aliases = new Map<RowId, RowId>()
  const unpaired = promptsOf(live)
  for (const prompt of promptsOf(logged)) {
    const text = wordsOf(prompt)
    const exact = unpaired.findIndex((candidate) => wordsOf(candidate) === text)
    const index = exact >= 0 ? exact : unpaired.findIndex((candidate) => text.startsWith(wordsOf(candidate)))
    const [twin] = index < 0 ? [] : unpaired.splice(index, 1)
    if (twin) aliases.set(rowId(prompt), rowId(twin))
  }
  return aliases
}

function promptsOf(items: HistoryItem[]): UserRow[] {
  return foldRows(items.filter((item) => item.type === 'user' && item.parent === undefined)).filter(
    (row) => row.type === 'user',
  )
}

function wordsOf(prompt: UserRow): string {
  return textOf(prompt.blocks).trim()
}
