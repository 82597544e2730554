import { rowsOf } from '../../shared/fold'
import { textOf } from '../../shared/items'
import { oneLine } from '../../shared/printable'
import { rowId } from '../../shared/rows'
import type { SearchMatch, SearchResult } from '../../shared/search'
import { termsOf } from '../../shared/search-terms'
import { markdownPattern } from '../../shared/text-pattern'
import { jumpTo, type Target, useJump } from '../session/jump'
import { loadOlder, useView } from '../session/view'

/** Which of the query's words a hit quotes, or all of them where they stand as they were typed. */
export function soughtIn({ match }: SearchMatch, text: string): string {
  const terms = termsOf(text)
  const isIt = (term: string) => markdownPattern(term).exec(match)?.[0] === match
  return [terms.join(' '), ...terms].find(isIt) ?? match
}

/** A hit in a title is marked there, and also leads to the first prompt if that is what the title was made from. */
export async function goToHit(
  result: SearchResult,
  match: SearchMatch,
  words: Pick<Target, 'text' | 'toolOutput'>,
): Promise<void> {
  const target = { ...words, rowId: match.rowId, under: match.under }
  jumpTo(result, target)
  if (match.rowId || !result.title || result.matches.every(({ source }) => source === 'title')) return
  await loadOlder(() => useJump.getState().target !== target)
  const prompt = rowsOf(useView.getState().transcript).find((row) => row.type === 'user')
  if (!prompt || useJump.getState().target !== target) return
  if (oneLine(textOf(prompt.blocks)).startsWith(result.title.replace(/…$/, '')))
    jumpTo(result, { ...words, rowId: rowId(prompt) })
}
