import { placeOfKey, projectKey, thisMachine } from '../../shared/session'
import type { FolderMarks } from '../../shared/stored-marks'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { type Listed, useSessions } from '../app/sessions'
import { startSessionIn } from '../new-session/choices'
import { markSessions, showSessionMenu } from '../session/actions'
import { type MenuEntry, showContextMenu } from '../ui/context-menu'
import { shortPath } from '../ui/format'
import { activeGroup, isFolder, type RailEntry } from './entries'
import { changeMove, locateFolder, movesAmong, undoMove } from './moved-folders'
import { pickedActions, usePicked } from './picking'

export function showEntryMenu(entry: RailEntry | undefined): void {
  if (entry?.kind === 'session') {
    if (usePicked.getState().keys.has(entry.key)) showContextMenu(pickedActions())
    else showSessionMenu(entry.session)
  } else if (entry?.group === activeGroup) showContextMenu([markAllRead([...useSessions.getState().byKey.values()])])
  else if (entry?.kind === 'group' && isFolder(entry.group)) showFolderMenu(entry.group, entry.missing)
}

function markAllRead(sessions: Listed[]): MenuEntry {
  const { marks } = useSessions.getState()
  const unread = sessions.filter(({ key }) => marks[key]?.unread)
  return { label: t('rail.markAllRead'), action: unread.length > 0 && (() => markSessions(unread, { unread: false })) }
}

function showFolderMenu(folder: string, missing: boolean): void {
  const place = placeOfKey(folder)
  const { machine, cwd } = place
  const { byKey, folders } = useSessions.getState()
  const sessions = [...byKey.values()].filter((session) => projectKey(session) === folder)
  const { hidden = false, muted = false } = folders[folder] ?? {}
  const setting = (marks: FolderMarks) => () => call('marks.setFolder', { folder, marks })
  showContextMenu([
    missing
      ? { label: t('common.remedy.locate-folder'), action: () => locateFolder(place) }
      : { label: t('rail.newHere'), action: () => startSessionIn(place) },
    { label: t('command.openEditor'), action: !missing && (() => call('system.openEditor', place)) },
    { label: t('command.openTerminal'), action: !missing && (() => call('system.openTerminal', place)) },
    {
      label: t('common.revealFile'),
      action:
        !missing && machine === thisMachine && (() => call('system.openPath', { ...place, path: cwd, reveal: true })),
    },
    { label: t('common.copyPath'), action: () => call('system.copy', cwd) },
    null,
    markAllRead(sessions),
    { label: t(muted ? 'rail.folder.unmute' : 'rail.folder.mute'), action: setting({ muted: !muted }) },
    { label: t(hidden ? 'rail.folder.unhide' : 'rail.folder.hide'), action: setting({ hidden: !hidden }) },
    ...movesAmong(sessions.values()).flatMap((move) => [
      null,
      { label: t('rail.moved.from', { folder: shortPath(move.from) }), action: false as const },
      { label: t('rail.moved.change'), action: () => changeMove(move) },
      { label: t('rail.moved.undo'), action: () => undoMove(move) },
    ]),
  ])
}
