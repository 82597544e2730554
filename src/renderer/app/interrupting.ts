import { type LiveState, isBusy } from '../../shared/live'
import { useLiveStates } from './live'
import { openDialog } from './navigation'
import { t } from './preferences'

/** Does something that releases these sessions, after a question if any of them is at work. */
export async function afterAsking(
  affects: (state: LiveState) => boolean,
  label: string,
  action: () => void | Promise<void>,
): Promise<void> {
  const count = Object.values(useLiveStates.getState()).filter(affects).filter(isBusy).length
  if (count === 0) return action()
  const title = t('session.interrupt.title', { count })
  openDialog({ kind: 'confirm', title, text: t('session.interrupt.text'), label, action })
}
