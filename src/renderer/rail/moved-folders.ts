/** Saying where a folder went, and taking that back. A pick is shown before it is applied. */
import { type FolderMove, sessionKey, type SessionSummary } from '../../shared/session'
import { afterAsking } from '../app/interrupting'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'

export async function locateFolder(from: string, onMoved?: () => void): Promise<void> {
  const to = await call('system.pickFolder', {})
  if (to) proposeMove(from, to, onMoved)
}

export function proposeMove(from: string, to: string, onMoved?: () => void): void {
  openDialog({ kind: 'repair', from, to, onDone: () => void call('folders.move', { from, to }).then(onMoved, report) })
}

export async function changeMove(move: FolderMove): Promise<void> {
  const to = await call('system.pickFolder', {})
  if (!to || to === move.to) return
  const onDone = () => void correct(move, to, t('rail.moved.change')).catch(report)
  openDialog({ kind: 'repair', from: move.from, to, onDone })
}

export function undoMove(move: FolderMove): Promise<void> {
  return correct(move, undefined, t('rail.moved.undo'))
}

function correct({ from, to: was }: FolderMove, to: string | undefined, label: string): Promise<void> {
  const { byKey } = useSessions.getState()
  return afterAsking(
    (state) => byKey.get(sessionKey(state))?.moves?.some((move) => move.from === from && move.to === was) ?? false,
    label,
    () => call('folders.move', { from, to, was }),
  )
}

/** The move that brought a session to where it is, if that can be changed. */
export function lastMove({ moves }: SessionSummary): FolderMove | undefined {
  const move = moves?.at(-1)
  return move?.repaired || move?.merged ? undefined : move
}

export function movesAmong(sessions: Iterable<SessionSummary>): (FolderMove & { count: number })[] {
  const moves = [...sessions].flatMap((session) => lastMove(session) ?? [])
  return [...Map.groupBy(moves, ({ from, to }) => `${from}\0${to}`).values()].flatMap((same) =>
    same[0] ? { ...same[0], count: same.length } : [],
  )
}
