/** Saying where a folder went, and taking that back. A pick is shown before it is applied. */
import { type FolderMove, type Place, sessionKey, type SessionSummary } from '../../shared/session'
import { afterAsking } from '../app/interrupting'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { pickFolder } from '../machines/pick-folder'

export type MoveOnMachine = FolderMove & { machine: string }

export async function locateFolder(from: Place, onMoved?: () => void): Promise<void> {
  const to = await pickFolder(from.machine)
  if (to) proposeMove(from, to, onMoved)
}

export function proposeMove({ machine, cwd: from }: Place, to: string, onMoved?: () => void): void {
  const move = { machine, from, to }
  openDialog({ kind: 'repair', ...move, onDone: () => void call('folders.move', move).then(onMoved, report) })
}

export async function changeMove(move: MoveOnMachine): Promise<void> {
  const to = await pickFolder(move.machine)
  if (!to || to === move.to) return
  const onDone = () => void correct(move, to, t('rail.moved.change')).catch(report)
  openDialog({ kind: 'repair', machine: move.machine, from: move.from, to, onDone })
}

export function undoMove(move: MoveOnMachine): Promise<void> {
  return correct(move, undefined, t('rail.moved.undo'))
}

function correct({ machine, from, to: was }: MoveOnMachine, to: string | undefined, label: string): Promise<void> {
  const { byKey } = useSessions.getState()
  return afterAsking(
    (state) =>
      state.machine === machine &&
      Boolean(byKey.get(sessionKey(state))?.moves?.some((move) => move.from === from && move.to === was)),
    label,
    () => call('folders.move', { machine, from, to, was }),
  )
}

/** The move that brought a session to where it is, if that can be changed. */
export function lastMove({ machine, moves }: SessionSummary): MoveOnMachine | undefined {
  const move = moves?.at(-1)
  return !move || move.repaired || move.merged ? undefined : { ...move, machine }
}

export function movesAmong(sessions: Iterable<SessionSummary>): (MoveOnMachine & { count: number })[] {
  const moves = [...sessions].flatMap((session) => lastMove(session) ?? [])
  return [...Map.groupBy(moves, ({ machine, from, to }) => `${machine}\0${from}\0${to}`).values()].flatMap((same) =>
    same[0] ? { ...same[0], count: same.length } : [],
  )
}
