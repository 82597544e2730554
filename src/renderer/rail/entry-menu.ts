import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { startSessionIn } from '../new-session/choices'
import { showSessionMenu } from '../session/actions'
import { showContextMenu } from '../ui/context-menu'
import { shortPath } from '../ui/format'
import { pinnedGroup, type RailEntry } from './entries'
import { changeMove, locateFolder, movesAmong, undoMove } from './moved-folders'

export function showEntryMenu(entry: RailEntry | undefined): void {
  if (entry?.kind === 'session') showSessionMenu(entry.session)
  if (entry?.kind !== 'group' || entry.group === pinnedGroup || entry.group === '') return
  const { group: cwd, missing } = entry
  const moves = movesAmong(
    useSessions
      .getState()
      .byKey.values()
      .filter((session) => session.cwd === cwd),
  )
  showContextMenu([
    missing
      ? { label: t('common.remedy.locate-folder'), action: () => locateFolder(cwd) }
      : { label: t('rail.newHere'), action: () => startSessionIn({ cwd }) },
    {
      label: t('common.revealFile'),
      action: !missing && (() => call('system.openPath', { path: cwd, cwd, reveal: true })),
    },
    { label: t('common.copyPath'), action: () => call('system.copy', cwd) },
    ...moves.flatMap((move) => [
      null,
      { label: t('rail.moved.from', { folder: shortPath(move.from) }), action: false as const },
      { label: t('rail.moved.change'), action: () => changeMove(move) },
      { label: t('rail.moved.undo'), action: () => undoMove(move) },
    ]),
  ])
}
