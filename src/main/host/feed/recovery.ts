/** After a crash or a reload, only the log can tell which of the messages that were on their way have arrived. */
import type { Outgoing } from '../../../shared/live'
import type { Page } from '../../../shared/items'
import type { UserRow } from '../../../shared/rows'
import type { SessionRef } from '../../../shared/session'
import type { Library } from '../library/library'
import { unlogged } from './prompts'

/** Where the log cannot be read, that is all of them. */
export async function unloggedMessages(library: Library, ref: SessionRef, messages: Outgoing[]): Promise<Outgoing[]> {
  const since = Math.min(...messages.map(({ at }) => at))
  const prompts: UserRow[] = []
  for (let before: string | undefined; since < Infinity;) {
    const page: Page | undefined = await library.page(ref, before).catch(() => undefined)
    const { items = [] } = page ?? {}
    prompts.unshift(...items.filter((item) => item.type === 'user').filter(({ parent }) => parent === undefined))
    before = page?.before
    if (before === undefined || items.some(({ at = Infinity }) => at < since)) break
  }
  return unlogged(messages, prompts)
}
