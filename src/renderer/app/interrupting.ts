import { type LiveState, isBusy } from '../../shared/live'
import { useLiveStates } from './live'
import { openDialog } from './navigation'

/** Does something that releases these sessions, after a question if any of them is at work. */
export async function afterAsking(
  affects: (state: LiveState) => boolean,
  label: string,
  action: () => void | Promise<void>,
): Promise<void> {
  const count = Object.values(useLiveStates.getState()).filter(affects).filter(isBusy).length
  if (count > 0) openDialog({ kind: 'interrupt', count, label, action })
  else await action()
}
