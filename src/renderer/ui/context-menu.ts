import { call } from '../app/ipc'
import { report } from '../app/toasts'

/** An entry without an action is greyed out. Null is a separator. */
export type MenuEntry = { label: string; action: (() => unknown) | false | undefined } | null

export function showContextMenu(entries: MenuEntry[]): void {
  const items = entries.map(
    (entry, index) => entry && { id: String(index), label: entry.label, enabled: Boolean(entry.action) },
  )
  call('system.contextMenu', items)
    .then((chosen) => {
      const action = chosen !== undefined && entries[Number(chosen)]?.action
      return action && action()
    })
    .catch(report)
}
