/** Some adapters lose the start of a command's output as they stream it. The log has all of it. */
import type { HistoryItem } from '../../../shared/items'
import type { SessionRef } from '../../../shared/session'
import type { Library } from '../library/library'
import type { LiveSession } from './live-session'

export function endsCommand(item: HistoryItem): boolean {
  if (item.type !== 'event') return false
  return item.event.type === 'turn_result' || (item.event.type === 'tool_call' && item.event.exitCode !== undefined)
}

export async function restoreOutput(session: LiveSession, library: Library, ref: SessionRef): Promise<void> {
  const { items } = await library.page(ref)
  session.show(
    items.flatMap((item): HistoryItem | [] => {
      if (item.type !== 'event' || item.event.type !== 'tool_call' || !item.event.command) return []
      const { id, command, output } = item.event
      const shown = session.record.row(`tool_call:${id}`)
      // Until the adapter has ended the call, more of its output can be on the way.
      if (shown?.type !== 'tool_call' || shown.exitCode === undefined) return []
      if ((shown.output ?? '') === (output ?? '') && shown.command === command) return []
      return { type: 'event', event: { type: 'tool_call', id, command, output } }
    }),
  )
}
