/** What the stores' summaries have in common. */
import { type HistoryItem, textOf } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import { Failure } from '../../../../shared/problem'
import type { LogFile } from './store'

/** The first prompt is looked for this far into a log. Vendor prompts before it take about 100 KB. */
export const headBytes = 2 * 1024 * 1024

/** Undefined when the items hold no prompt, and empty for a prompt without words. */
export function promptTitle(items: readonly HistoryItem[]): string | undefined {
  const prompt = items.find((item) => item.type === 'user')
  return prompt && oneLine(textOf(prompt.blocks))
}

/** Git calls no branch `HEAD`. */
export function branchName(name: unknown): string | undefined {
  return typeof name === 'string' && name !== 'HEAD' ? oneLine(name) || undefined : undefined
}

/** Says why a file with no row of a session is not listed. Agents leave empty logs behind, which are no fault. */
export function refuseLog({ path, size }: LogFile): undefined {
  if (size > 0) throw new Failure({ key: 'library.unrecognised', detail: path })
}
