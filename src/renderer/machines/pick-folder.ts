import { thisMachine } from '../../shared/session'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'

/** Undefined if the user cancels. */
export function pickFolder(machine: string, start?: string): Promise<string | undefined> {
  if (machine === thisMachine) return call('system.pickFolder', { start })
  return new Promise((onPick) => openDialog({ kind: 'folder', machine, start, onPick }))
}
