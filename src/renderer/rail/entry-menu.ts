import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { locateFolder } from '../app/remedies'
import { startSessionIn } from '../new-session/choices'
import { showSessionMenu } from '../session/actions'
import { showContextMenu } from '../ui/context-menu'
import { pinnedGroup, type RailEntry } from './entries'

export function showEntryMenu(entry: RailEntry | undefined): void {
  if (entry?.kind === 'session') showSessionMenu(entry.session)
  if (entry?.kind !== 'group' || entry.group === pinnedGroup || entry.group === '') return
  const { group: cwd, missing } = entry
  showContextMenu([
    missing
      ? { label: t('common.remedy.locate-folder'), action: () => locateFolder(cwd) }
      : { label: t('rail.newHere'), action: () => startSessionIn({ cwd }) },
    {
      label: t('common.revealFile'),
      action: !missing && (() => call('system.openPath', { path: cwd, cwd, reveal: true })),
    },
    { label: t('common.copyPath'), action: () => call('system.copy', cwd) },
  ])
}
